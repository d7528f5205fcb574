package io.lakeferry.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Writes a real Delta table without Spark. Each change is one commit, and DuckDB writes the rows of a SELECT.
 *
 * <p>A schema is Delta's JSON, or for plain types a list such as {@code id long not null, price decimal(9,2)}. The
 * SELECT gives the columns in the schema's order, such as {@code VALUES (1, 2.50)}: they are named and cast for it.
 * Nested columns are written as they come.
 */
public final class DeltaFolder {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, String> DUCKDB_TYPES = Map.of(
            "byte", "TINYINT",
            "short", "SMALLINT",
            "long", "BIGINT",
            "timestamp", "TIMESTAMPTZ",
            "timestamp_ntz", "TIMESTAMP");

    private final DeltaLog log;

    private DeltaFolder(Path folder) {
        log = new DeltaLog(folder);
    }

    /** Version 0, with no rows. */
    public static DeltaFolder create(Path folder, String schema, String... partitionColumns) {
        return new DeltaFolder(folder).recreate(schema, partitionColumns);
    }

    public Path path() {
        return log.folder();
    }

    public long version() {
        return log.latest();
    }

    /** The live files, oldest first. */
    public List<String> files() {
        return now().files().stream().map(file -> file.get("path").asText()).toList();
    }

    /** Drops the table, and makes an empty one with a new id at version 0. */
    public DeltaFolder recreate(String schema, String... partitionColumns) {
        try {
            FileUtils.deleteDirectory(path().toFile());
            Files.createDirectories(path().resolve("_delta_log"));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        ObjectNode metadata =
                JSON.createObjectNode().put("id", UUID.randomUUID().toString());
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.put("schemaString", schemaString(schema)).putObject("configuration");
        metadata.set("partitionColumns", JSON.valueToTree(partitionColumns));
        JsonNode protocol = schema.contains("timestamp_ntz")
                ? protocol("timestampNtz")
                : action("protocol", Map.of("minReaderVersion", 1, "minWriterVersion", 4));
        return commit(List.of(protocol, action("metaData", metadata)));
    }

    /** Adds a file for each SELECT, or for each of its partitions. */
    public DeltaFolder append(String... selects) {
        return commit(write(true, selects));
    }

    public DeltaFolder remove(String file) {
        return rewrite(file);
    }

    /** Puts other rows in a file's place, as an update or a delete does. */
    public DeltaFolder rewrite(String file, String... selects) {
        return swap(List.of(file), true, selects);
    }

    /** Puts other rows in the place of all. */
    public DeltaFolder overwrite(String... selects) {
        return swap(files(), true, selects);
    }

    /** Rewrites all files without a change of data, so the SELECT must give the rows that the table has. */
    public DeltaFolder compact(String select) {
        return swap(files(), false, select);
    }

    public DeltaFolder changeSchema(String schema) {
        return commit(List.of(action("metaData", now().metadata().put("schemaString", schemaString(schema)))));
    }

    /** Sets a table property, such as {@code delta.enableChangeDataFeed}. */
    public DeltaFolder set(String property, String value) {
        ObjectNode metadata = now().metadata();
        metadata.withObjectProperty("configuration").put(property, value);
        return commit(List.of(action("metaData", metadata)));
    }

    /** From now on, readers need these features. */
    public DeltaFolder require(String... readerFeatures) {
        return commit(List.of(protocol(readerFeatures)));
    }

    /** Deletes the data files that only earlier versions use. The log stays. */
    public DeltaFolder vacuum() {
        List<Path> live = files().stream().map(log::file).toList();
        try (Stream<Path> files = Files.list(path())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!live.contains(file)) {
                    Files.delete(file);
                }
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return this;
    }

    private DeltaFolder swap(List<String> files, boolean dataChange, String... selects) {
        List<JsonNode> actions = new ArrayList<>();
        for (ObjectNode file : now().files()) {
            if (files.contains(file.get("path").asText())) {
                file.retain("path", "partitionValues", "size").put("extendedFileMetadata", true);
                actions.add(action("remove", file.put("dataChange", dataChange)));
            }
        }
        if (actions.size() != files.size()) {
            throw new IllegalArgumentException(files + " are not all among " + files());
        }
        actions.addAll(write(dataChange, selects));
        return commit(actions);
    }

    private List<JsonNode> write(boolean dataChange, String... selects) {
        ObjectNode metadata = now().metadata();
        List<String> partitioning = metadata.get("partitionColumns")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        String partition = partitioning.stream()
                .map(name -> "'%s', %s::VARCHAR".formatted(name, quoted(name)))
                .collect(Collectors.joining(", ", "json_object(", ")::VARCHAR"));
        String stored = partitioning.isEmpty()
                ? "*"
                : partitioning.stream().map(DeltaFolder::quoted).collect(Collectors.joining(", ", "* EXCLUDE (", ")"));
        List<JsonNode> added = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("SET TimeZone = 'UTC'");
            for (String select : selects) {
                sql.execute("CREATE OR REPLACE TABLE written AS " + typed(metadata, select));
                for (String values : column(sql, "SELECT DISTINCT " + partition + " FROM written ORDER BY 1")) {
                    String name = "part-" + UUID.randomUUID() + ".parquet";
                    Path file = path().resolve(name);
                    long rows = sql.executeLargeUpdate("COPY (SELECT %s FROM written WHERE %s = $$%s$$) TO $$%s$$"
                            .formatted(stored, partition, values, file));
                    ObjectNode add = JSON.createObjectNode().put("path", name).put("dataChange", dataChange);
                    add.put("size", file.toFile().length()).put("stats", "{\"numRecords\":" + rows + "}");
                    add.put("modificationTime", file.toFile().lastModified());
                    added.add(action("add", add.set("partitionValues", Desk.json(values))));
                }
            }
        } catch (SQLException failed) {
            throw new IllegalArgumentException(failed);
        }
        return added;
    }

    private static String typed(JsonNode metadata, String select) {
        JsonNode fields = Desk.json(metadata.get("schemaString").asText()).get("fields");
        return IntStream.range(0, fields.size())
                .mapToObj(at -> {
                    JsonNode type = fields.get(at).get("type");
                    String cast =
                            type.isTextual() ? "::" + DUCKDB_TYPES.getOrDefault(type.asText(), type.asText()) : "";
                    return "(#%d)%s AS %s"
                            .formatted(
                                    at + 1,
                                    cast,
                                    quoted(fields.get(at).get("name").asText()));
                })
                .collect(Collectors.joining(", ", "SELECT ", " FROM (" + select + ")"));
    }

    private static List<String> column(Statement sql, String query) throws SQLException {
        try (ResultSet rows = sql.executeQuery(query)) {
            return StandInSession.rows(rows);
        }
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String schemaString(String schema) {
        if (schema.startsWith("{")) {
            return schema;
        }
        ObjectNode struct = JSON.createObjectNode().put("type", "struct");
        ArrayNode fields = struct.putArray("fields");
        for (String column : schema.split(", ", -1)) {
            String plain = column.replace(" not null", "");
            int space = plain.lastIndexOf(' ');
            fields.addObject()
                    .put("name", plain.substring(0, space))
                    .put("type", plain.substring(space + 1))
                    .put("nullable", plain.equals(column))
                    .putObject("metadata");
        }
        return struct.toString();
    }

    private static JsonNode protocol(String... features) {
        return action(
                "protocol",
                Map.of(
                        "minReaderVersion",
                        3,
                        "minWriterVersion",
                        7,
                        "readerFeatures",
                        features,
                        "writerFeatures",
                        features));
    }

    private static JsonNode action(String kind, Object body) {
        return JSON.valueToTree(Map.of(kind, body));
    }

    private DeltaLog.Snapshot now() {
        return log.snapshot(version());
    }

    /** By a move, so that a server never reads half a commit. */
    private DeltaFolder commit(List<JsonNode> actions) {
        try {
            Path draft = path().resolve("_delta_log").resolve(".draft");
            Files.write(draft, actions.stream().map(JsonNode::toString).toList());
            Files.move(draft, log.commitFile(version() + 1));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return this;
    }
}
