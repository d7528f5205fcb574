package io.lakeferry.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/**
 * The rows of a Delta table at one version, as Spark reads them from its folder, or as a warehouse holds them. Both come
 * sorted, and as the same JSON: times are microseconds, bytes are hex, decimals are text with their scale.
 */
public final class DeltaRows {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String source;
    private final JsonNode fields;

    public DeltaRows(Path folder, long version) {
        source = "delta.`%s` VERSION AS OF %d".formatted(folder, version);
        fields = Desk.json(new DeltaLog(folder)
                        .snapshot(version)
                        .metadata()
                        .get("schemaString")
                        .asText())
                .get("fields");
    }

    public List<String> inSource(StandInSession spark) throws SQLException {
        // The stand-in leaves skipping off for speed, and Delta then refuses to read deletion vectors.
        spark.rows("SET spark.databricks.delta.stats.skipping = true");
        return sorted(spark.rows(new Words(true).select(fields, source)));
    }

    public List<String> inTarget(Desk desk) {
        boolean spark = desk.site().environment().containsKey("WAREHOUSE_URL");
        return sorted(desk.rows(new Words(spark).select(fields, "$t")));
    }

    private static List<String> sorted(List<String> rows) {
        // Read and written again, since each engine spells a double in its own way.
        return rows.stream()
                .map(row -> Uncheck.get(() -> JSON.readTree(row)).toString())
                .sorted()
                .toList();
    }

    /** Spark's SQL, or else DuckDB's. */
    private record Words(boolean spark) {
        String select(JsonNode fields, String table) {
            return (spark
                            ? "SELECT to_json(%s, map('ignoreNullFields', 'false')) FROM %s"
                            : "SELECT to_json(%s)::VARCHAR FROM %s")
                    .formatted(struct("", fields), table);
        }

        private String struct(String prefix, JsonNode fields) {
            return IntStream.range(0, fields.size())
                    .mapToObj(at -> {
                        String name = fields.get(at).get("name").asText();
                        String field = prefix + (spark ? '`' + name + '`' : '"' + name + '"');
                        return (spark ? "'%s', %s" : "'%s': %s")
                                .formatted(name, value(field, fields.get(at).get("type")));
                    })
                    .collect(Collectors.joining(", ", spark ? "named_struct(" : "{", spark ? ")" : "}"));
        }

        private String value(String value, JsonNode type) {
            // An inner lambda may hide an outer one's name, because it never needs it.
            String each = spark ? "transform(%s, e -> %s)" : "list_transform(%s, lambda e: %s)";
            return switch ((type.isTextual() ? type : type.get("type")).asText().replaceFirst("\\(.*", "")) {
                case "struct" ->
                    "CASE WHEN %s IS NOT NULL THEN %s END".formatted(value, struct(value + ".", type.get("fields")));
                case "array" -> each.formatted(value, value("e", type.get("elementType")));
                case "map" ->
                    each.formatted(
                            "map_entries(" + value + ")",
                            (spark ? "named_struct('k', %s, 'v', %s)" : "{'k': %s, 'v': %s}")
                                    .formatted(
                                            value("e.key", type.get("keyType")),
                                            value("e.value", type.get("valueType"))));
                case "timestamp", "timestamp_ntz" ->
                    (spark ? "unix_micros(CAST(%s AS TIMESTAMP))" : "epoch_us(%s)").formatted(value);
                case "binary" -> "hex(" + value + ")";
                case "float" -> "CAST(" + value + " AS DOUBLE)";
                case "decimal", "date" -> "CAST(" + value + " AS STRING)";
                default -> value;
            };
        }
    }
}
