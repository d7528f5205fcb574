package io.lakeferry.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** Replays the {@code _delta_log} of a table's folder. It keeps nothing, so the table may change at any time. */
record DeltaLog(Path folder) {
    private static final String COMMIT = ".json";
    private static final String CHECKPOINT = ".checkpoint.parquet";
    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    /** A table at one version. Each file is the body of an add action. */
    record Snapshot(long version, ObjectNode protocol, ObjectNode metadata, List<ObjectNode> files) {}

    /** Minus one if there is no table. */
    long latest() {
        NavigableSet<Long> commits = versions(COMMIT);
        return commits.isEmpty() ? -1 : commits.last();
    }

    /** The first version that can still be replayed: commits before a checkpoint may have been cleaned up. */
    long earliest() {
        long first = versions(COMMIT).first();
        return first == 0 ? 0 : versions(CHECKPOINT).ceiling(first);
    }

    Snapshot snapshot(long version) {
        long start = earliest();
        List<JsonNode> actions = new ArrayList<>(start == 0 ? commit(0) : checkpoint(start));
        for (long next = start + 1; next <= version; next++) {
            actions.addAll(commit(next));
        }
        ObjectNode protocol = null;
        ObjectNode metadata = null;
        Map<String, ObjectNode> files = new LinkedHashMap<>();
        for (JsonNode action : actions) {
            if (action.get("protocol") instanceof ObjectNode changed) {
                protocol = changed;
            } else if (action.get("metaData") instanceof ObjectNode changed) {
                metadata = changed;
            } else if (action.get("add") instanceof ObjectNode added) {
                files.put(identity(added), added);
            } else if (action.get("remove") instanceof ObjectNode removed) {
                files.remove(identity(removed));
            }
        }
        return new Snapshot(version, protocol, metadata, List.copyOf(files.values()));
    }

    List<JsonNode> commit(long version) {
        try (Stream<String> lines = Files.lines(commitFile(version))) {
            return lines.filter(line -> !line.isBlank()).map(Desk::json).toList();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    long timestamp(long version) {
        return commitFile(version).toFile().lastModified();
    }

    Path commitFile(long version) {
        return logFile(version, COMMIT);
    }

    /** Where the path of an action points. */
    Path file(String uri) {
        return folder.resolve(URI.create(uri).getPath());
    }

    /** Where a deletion vector that is not inline is kept. */
    Path vectorFile(JsonNode vector) {
        String text = vector.get("pathOrInlineDv").asText();
        if (vector.get("storageType").asText().equals("p")) {
            return file(text);
        }
        int prefix = text.length() - 20;
        ByteBuffer id = ByteBuffer.allocate(16);
        for (int at = prefix; at < text.length(); at += 5) {
            id.putInt((int) text.substring(at, at + 5)
                    .chars()
                    .mapToLong(Z85::indexOf)
                    .reduce(0, (value, digit) -> value * 85 + digit));
        }
        return folder.resolve(text.substring(0, prefix))
                .resolve("deletion_vector_" + new UUID(id.getLong(0), id.getLong(8)) + ".bin");
    }

    private static String identity(JsonNode file) {
        JsonNode vector = file.path("deletionVector");
        return file.get("path").asText() + " " + vector.path("pathOrInlineDv").asText() + " "
                + vector.path("offset").asInt();
    }

    private List<JsonNode> checkpoint(long version) {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duck.prepareStatement("SELECT to_json(a)::VARCHAR FROM read_parquet(?) a")) {
            query.setString(1, logFile(version, CHECKPOINT).toString());
            List<JsonNode> actions = new ArrayList<>();
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    JsonNode action = Desk.json(rows.getString(1));
                    action.forEach(body -> {
                        if (body instanceof ObjectNode fields) {
                            fields.removeNulls();
                        }
                    });
                    actions.add(action);
                }
            }
            return actions;
        } catch (SQLException failed) {
            throw new IllegalStateException(failed);
        }
    }

    private Path logFile(long version, String suffix) {
        return folder.resolve("_delta_log").resolve("%020d%s".formatted(version, suffix));
    }

    private NavigableSet<Long> versions(String suffix) {
        NavigableSet<Long> versions = new TreeSet<>();
        String[] names = folder.resolve("_delta_log").toFile().list();
        for (String name : names == null ? new String[0] : names) {
            if (name.length() == 20 + suffix.length() && name.endsWith(suffix)) {
                versions.add(Long.parseLong(name.substring(0, 20)));
            }
        }
        return versions;
    }
}
