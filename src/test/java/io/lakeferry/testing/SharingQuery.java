package io.lakeferry.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Answers one call of {@code metadata}, {@code query} or {@code changes}. */
final class SharingQuery {
    /** Features that concern only those who read the log itself. */
    private static final Set<String> LOG_FEATURES = Set.of("v2checkpoint", "vacuumprotocolcheck");

    /** The end is the body of the endStreamAction, which is sent if it was promised or has a token. */
    record Answer(long version, String capabilities, List<JsonNode> lines, ObjectNode end, boolean endPromised) {}

    private final ServedTable table;
    private final JsonNode asked;
    private final SharingServer.Dialect dialect;
    private final SharingStorage storage;
    private final int pageSize;
    private final Map<String, List<String>> capabilities = new HashMap<>();

    /** The lines after the first two, of which only a page is signed. */
    private final List<Function<SharingLines, JsonNode>> entries = new ArrayList<>();

    private final List<ObjectNode> protocols = new ArrayList<>();

    /** What was asked is the request's body, or its query as an object. */
    SharingQuery(
            ServedTable table,
            JsonNode asked,
            String header,
            SharingServer.Dialect dialect,
            SharingStorage storage,
            int pageSize) {
        this.table = table;
        this.asked = asked;
        this.dialect = dialect;
        this.storage = storage;
        this.pageSize = Math.min(pageSize, asked.path("maxFiles").asInt(Integer.MAX_VALUE));
        for (String capability :
                header.toLowerCase(Locale.ROOT).replace(" ", "").split(";", -1)) {
            String[] parts = capability.split("=", 2);
            if (parts.length == 2 && dialect != SharingServer.Dialect.OLD) {
                capabilities.put(parts[0], List.of(parts[1].split(",", -1)));
            }
        }
    }

    Answer metadata() {
        boolean named = asked.hasNonNull("version");
        long version = named ? table.inHistory(number("version")) : table.version();
        return answer(version, table.log.snapshot(version), named ? version : null, version);
    }

    Answer query() {
        long choices = List.of("version", "startingVersion", "refreshToken").stream()
                .filter(asked::hasNonNull)
                .count();
        if (choices > 1 || asked.hasNonNull("timestamp")) {
            throw SharingRefusal.invalid(
                    "Give at most one of version, startingVersion and refreshToken, and no timestamp");
        }
        boolean refreshable = asked.path("includeRefreshToken").asBoolean();
        if ((refreshable || asked.hasNonNull("refreshToken"))
                && List.of("version", "startingVersion", "pageToken").stream().anyMatch(asked::hasNonNull)) {
            throw SharingRefusal.invalid("Refresh tokens go only with the first page of the latest snapshot");
        }
        if (asked.hasNonNull("startingVersion")) {
            return history(false);
        }
        Long named = asked.hasNonNull("version") ? table.inHistory(number("version")) : null;
        long version = named != null ? named : pinned(table.version());
        DeltaLog.Snapshot snapshot = table.log.snapshot(version);
        snapshot.files().forEach(file -> entries.add(lines -> lines.file("file", file, named)));
        Answer answer = answer(version, snapshot, named, version);
        if (refreshable && dialect != SharingServer.Dialect.OLD) {
            answer.end().put("refreshToken", version + ":refresh");
        }
        return answer;
    }

    Answer changes() {
        if (!asked.hasNonNull("startingVersion")) {
            throw SharingRefusal.invalid("Give a startingVersion");
        }
        return history(true);
    }

    private Answer history(boolean feed) {
        long start = table.inHistory(number("startingVersion"));
        long end =
                pinned(asked.hasNonNull("endingVersion") ? table.inHistory(number("endingVersion")) : table.version());
        if (end < start) {
            throw SharingRefusal.invalid("The endingVersion is before the startingVersion");
        }
        boolean withMetadata = !feed || asked.path("includeHistoricalMetadata").asBoolean();
        DeltaLog.Snapshot first = table.log.snapshot(start);
        if (feed) {
            requireFeed(first.metadata(), start);
        }
        // To a query, the end is only a hint.
        long last = feed || dialect != SharingServer.Dialect.OLD ? end : table.version();
        for (long version = start; version <= last; version++) {
            List<JsonNode> actions = table.log.commit(version);
            if (version > start) {
                listDefinitions(actions, version, feed, withMetadata);
            }
            listFiles(actions, version, feed);
        }
        // The protocol promises no order, so a client that leans on one should fail here.
        Collections.reverse(entries);
        return withMetadata
                ? answer(start, first, start, end)
                : answer(start, table.log.snapshot(table.version()), null, end);
    }

    private void listDefinitions(List<JsonNode> actions, long version, boolean feed, boolean withMetadata) {
        for (JsonNode action : actions) {
            if (action.get("metaData") instanceof ObjectNode metadata) {
                if (feed) {
                    requireFeed(metadata, version);
                }
                if (withMetadata) {
                    entries.add(lines -> lines.metadata(metadata, version));
                }
            } else if (action.get("protocol") instanceof ObjectNode protocol) {
                protocols.add(protocol);
                if (withProtocols()) {
                    entries.add(lines -> lines.delta() ? lines.protocol(protocol, version) : null);
                }
            }
        }
    }

    private void listFiles(List<JsonNode> actions, long version, boolean feed) {
        boolean recorded = feed && actions.stream().anyMatch(action -> action.has("cdc"));
        for (JsonNode action : actions) {
            for (String kind : recorded ? List.of("cdc") : List.of("add", "remove")) {
                if (action.get(kind) instanceof ObjectNode file
                        && (recorded || file.path("dataChange").asBoolean())) {
                    entries.add(lines -> lines.file(kind, file, version));
                }
            }
        }
    }

    private static void requireFeed(JsonNode metadata, long version) {
        if (!SharingLines.hasChangeFeed(metadata)) {
            throw SharingRefusal.invalid("Change data was not recorded for version " + version);
        }
    }

    /** Later pages stay at the pinned version, whatever is committed meanwhile. */
    private Answer answer(long version, DeltaLog.Snapshot head, Long headVersion, long pinned) {
        protocols.add(head.protocol());
        SharingLines lines = new SharingLines(inDeltaFormat(), table.log, storage, storage.nextExpiry());
        List<JsonNode> sent = new ArrayList<>();
        sent.add(lines.protocol(head.protocol(), withProtocols() ? headVersion : null));
        sent.add(lines.metadata(head.metadata(), headVersion));
        int from = asked.hasNonNull("pageToken") ? Integer.parseInt(token("pageToken")[1]) : 0;
        entries.stream()
                .skip(from)
                .limit(pageSize)
                .map(entry -> entry.apply(lines))
                .forEach(sent::add);
        sent.removeIf(line -> line == null);
        ObjectNode end = SharingLines.object().put("minUrlExpirationTimestamp", lines.expiry());
        if (entries.size() - from > pageSize) {
            end.put("nextPageToken", pinned + ":" + (from + pageSize));
        }
        boolean promised = capable("includeendstreamaction").contains("true");
        String echo = "responseformat=" + (lines.delta() ? "delta" : "parquet")
                + (promised ? ";includeEndStreamAction=true" : "");
        return new Answer(version, capabilities.isEmpty() ? "" : echo, sent, end, promised);
    }

    private boolean inDeltaFormat() {
        Set<String> needed = new HashSet<>();
        boolean advanced = false;
        for (ObjectNode protocol : protocols) {
            int reader = protocol.get("minReaderVersion").asInt();
            advanced |= reader > 1;
            if (reader == 2) {
                needed.add("columnmapping");
            }
            protocol.path("readerFeatures")
                    .forEach(feature -> needed.add(feature.asText().toLowerCase(Locale.ROOT)));
        }
        needed.removeAll(LOG_FEATURES);
        needed.removeAll(capable("readerfeatures"));
        List<String> formats = capable("responseformat");
        boolean unchecked = dialect == SharingServer.Dialect.DELTA;
        if ((advanced && !formats.contains("delta")) || (!needed.isEmpty() && !unchecked)) {
            throw new SharingRefusal(
                    400,
                    "DS_UNSUPPORTED_DELTA_TABLE_FEATURES",
                    "The table needs responseformat=delta and the reader features " + needed);
        }
        return formats.contains("delta") && (advanced || unchecked || !formats.contains("parquet"));
    }

    private boolean withProtocols() {
        return asked.path("includeHistoricalProtocol").asBoolean();
    }

    private List<String> capable(String key) {
        return capabilities.getOrDefault(key, List.of());
    }

    private long pinned(long otherwise) {
        for (String name : List.of("pageToken", "refreshToken")) {
            if (asked.hasNonNull(name)) {
                return Long.parseLong(token(name)[0]);
            }
        }
        return otherwise;
    }

    private String[] token(String name) {
        return asked.get(name).asText().split(":", 2);
    }

    private long number(String name) {
        return Long.parseLong(asked.get(name).asText());
    }
}
