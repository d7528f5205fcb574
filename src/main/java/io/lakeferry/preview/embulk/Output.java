package io.lakeferry.preview.embulk;

import io.lakeferry.read.format.Shown;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An output to a database, as a table and a mode. Where the warehouse is belongs in the settings. */
final class Output {
    private static final Map<String, String> SETTINGS = Map.of(
            "server_hostname", "warehouse.url",
            "http_path", "warehouse.url",
            "personal_access_token", "warehouse.token",
            "oauth2_client_id", "warehouse.clientId",
            "oauth2_client_secret", "warehouse.clientSecret");

    private Output() {}

    /** Gives the table's name, if the output has one. */
    static Optional<String> carry(Keys out, Carried carried, Map<String, String> given, boolean ofFiles) {
        if (!out.text("type").orElse("databricks").equals("databricks")) {
            out.leave("type", "the rows go to the warehouse that application.properties names.");
        }
        SETTINGS.forEach((key, setting) -> out.leave(key, "set " + setting + " in application.properties."));
        out.take("auth_type");
        out.text("time_column").ifPresent(column -> carried.set("timeColumn", column));
        Optional<String> written = out.text("mode");
        if (!ofFiles && written.isEmpty()) {
            // Without a mode, a shared table is mirrored.
            return table(out);
        }
        String mode = given.containsKey("mode")
                ? given.get("mode")
                : written.map(text -> mode(text, out, carried, given, ofFiles)).orElse("append");
        carried.set("mode", mode);
        if (mode.equals("merge")) {
            List<String> keys = out.texts("merge_keys");
            if (keys.isEmpty() && !given.containsKey("key")) {
                throw out.refusal(
                        "out.merge_keys is missing. Name the columns that identify a row with --set key=COLUMNS.");
            }
            carried.set("key", Parser.list(keys));
        } else {
            out.leave("merge_keys", "the mode is not merge.");
        }
        out.leave("merge_rule", "a merge sets each column that the file has. See orderBy and deleteWhen.");
        out.leave("column_options", "an existing table's types rule. For a new table, see types.");
        return table(out);
    }

    private static String mode(String written, Keys out, Carried carried, Map<String, String> given, boolean ofFiles) {
        return switch (written) {
            case "append", "insert", "insert_direct" -> "append";
            case "merge", "merge_direct" -> "merge";
            case "replace_on_new_data" -> written;
            case "replace", "truncate", "truncate_insert" -> {
                if (!ofFiles) {
                    yield "replace";
                } else if (carried.options.containsKey("startAfter") || given.containsKey("startAfter")) {
                    carried.advice.add(
                            "With a last_path, Embulk replaced the table by the new files alone, and so does mode=replace_on_new_data.");
                    yield "replace_on_new_data";
                }
                carried.advice.add(
                        "mode=replace mirrors all the files. If Embulk kept a last_path in a diff file, it loaded"
                                + " only the new ones: then set mode=replace_on_new_data and startAfter.");
                yield "replace";
            }
            default ->
                throw out.refusal(
                        "out.mode " + Shown.value(written) + " is not known. Choose one with --set mode=MODE.");
        };
    }

    private static Optional<String> table(Keys out) {
        return out.text("table").map(table -> {
            Optional<String> schema =
                    out.text("schema_name").or(() -> out.text("schema")).or(() -> out.text("database"));
            return schema.map(name -> out.text("catalog_name")
                                            .map(catalog -> catalog + ".")
                                            .orElse("") + name + ".")
                            .orElse("")
                    + table;
        });
    }
}
