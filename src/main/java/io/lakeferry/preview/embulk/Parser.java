package io.lakeferry.preview.embulk;

import io.lakeferry.read.format.Shown;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The decoders and parser of an input of files, as options for reading. */
final class Parser {
    private static final String UNPACKED = "gzip|bzip2|zip|xz|zstd|commons-compress";
    private static final String RECOGNISED = "json|jsonl|parquet|poi_excel";
    private static final Map<String, String> TYPES = Map.of(
            "boolean",
            "boolean",
            "long",
            "bigint",
            "double",
            "double",
            "string",
            "string",
            "json",
            "string",
            "timestamp",
            "timestamp");

    private final Keys parser;
    private final Carried carried;

    private Parser(Keys parser, Carried carried) {
        this.parser = parser;
        this.carried = carried;
    }

    static void carry(Keys in, Carried carried) {
        for (Keys decoder : in.sections("decoders")) {
            if (!decoder.required("type").matches(UNPACKED)) {
                decoder.leave(
                        "type",
                        "gzip, zstd, bzip2, xz, zip and tar are unpacked by themselves, and PGP with pgpKey. Nothing else is.");
            }
        }
        in.section("parser").ifPresent(parser -> new Parser(parser, carried).carry());
    }

    /** A comma would end the name, and makes no difference to the column that it means. */
    static String list(List<String> names) {
        return names.stream().map(name -> name.replace(',', ' ')).collect(Collectors.joining(","));
    }

    private void carry() {
        parser.text("charset").ifPresent(charset -> carried.set("encoding", charset));
        parser.text("default_timezone").ifPresent(zone -> carried.set("timezone", zone));
        // Every kind of line end is read.
        parser.take("newline");
        if (!parser.flag("stop_on_invalid_record").orElse(true)) {
            parser.leave(
                    "stop_on_invalid_record",
                    "a bad row fails its file. To keep such rows aside instead, set maxRejects.");
        } else if (!parser.has("stop_on_invalid_record")) {
            carried.advice.add(
                    "Embulk skipped bad rows, and here one fails its file. To keep such rows aside instead, set maxRejects.");
        }
        String type = parser.text("type").orElse("csv");
        if (type.equals("csv")) {
            dialect();
            layout();
        } else if (type.matches(RECOGNISED)) {
            parser.leave("columns", "each of the file's own columns or keys loads. See exclude, rename and types.");
            parser.leave("root", "set jsonRows to the key of the array that holds the rows.");
        } else {
            parser.leave(
                    "type", "there is no parser " + Shown.value(type) + ". CSV, JSON, .xlsx and Parquet are read.");
        }
    }

    private void dialect() {
        parser.text("delimiter").ifPresent(mark -> carried.set("delimiter", mark.equals("\t") ? "tab" : mark));
        Optional<String> quote = parser.text("quote");
        if (parser.has("quote") && !quote.equals(Optional.of(""))) {
            carried.set("quote", quote.orElse("none"));
        }
        // A doubled quote needs no escape, and Embulk's works only inside quotes.
        parser.text("escape")
                .filter(mark -> !mark.isEmpty()
                        && !mark.equals(quote.orElse("\""))
                        && (quote.isPresent() || !parser.has("quote")))
                .ifPresent(mark -> carried.set("escape", mark));
        parser.text("null_string").ifPresent(word -> {
            if (word.contains(",")) {
                parser.leave("null_string", "a value in nullIf cannot hold a comma.");
            } else {
                carried.set("nullIf", word);
            }
        });
        if (parser.flag("trim_if_not_quoted").orElse(false)) {
            carried.set("trim", true);
        }
        for (String key : List.of("allow_optional_columns", "allow_extra_columns")) {
            if (parser.flag(key).orElse(false)) {
                parser.leave(key, "a row with too few or too many fields is bad. See maxRejects.");
            }
        }
        parser.leave(
                "comment_line_marker",
                "such lines are read as rows. At the top or the end, see skipRows and skipFooter.");
    }

    private void layout() {
        List<Keys> columns = parser.sections("columns");
        Optional<Integer> lines =
                parser.flag("header_line").filter(Boolean::booleanValue).map(unused -> 1);
        int skipped = parser.number("skip_header_lines")
                .filter(count -> count > 0)
                .or(() -> lines)
                .orElse(0);
        if (columns.isEmpty()) {
            if (skipped > 1) {
                carried.set("skipRows", skipped - 1);
            } else if (skipped == 0 && (parser.has("skip_header_lines") || parser.has("header_line"))) {
                carried.set("header", false);
            }
            return;
        }
        // Of several lines, the last need not be a header.
        if (skipped > 1) {
            carried.set("skipRows", skipped);
        }
        carried.set("header", skipped == 1);
        carried.set(
                "columns",
                list(columns.stream().map(column -> column.required("name")).toList()));
        types(columns);
    }

    private void types(List<Keys> columns) {
        Optional<String> usual = parser.text("default_timestamp_format");
        List<String> types = new ArrayList<>();
        for (Keys column : columns) {
            String type = TYPES.get(column.required("type"));
            if (type == null) {
                column.leave("type", "this type is not known, so the values decide.");
                continue;
            }
            Optional<String> format =
                    type.equals("timestamp") ? column.text("format").or(() -> usual) : Optional.empty();
            if (format.isPresent() && !TimeFormats.carry(format.get(), carried)) {
                String reason =
                        "a route has one dateFormat and one timestampFormat, and this is neither. Its column is text.";
                column.leave("format", reason);
                if (!column.has("format")) {
                    parser.leave("default_timestamp_format", reason);
                }
                type = "string";
            }
            if (column.text("timezone")
                    .filter(zone -> !zone.equals(carried.options.getOrDefault("timezone", "UTC")))
                    .isPresent()) {
                column.leave("timezone", "all columns have the one zone that timezone names.");
            }
            types.add(list(List.of(column.required("name"))) + ":" + type);
        }
        if (!types.isEmpty()) {
            carried.set("types", String.join(", ", types));
        }
    }
}
