package io.lakeferry.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.UUID;

/** Turns the actions of a Delta log into the lines of one response, in the delta or the parquet format. */
record SharingLines(boolean delta, DeltaLog log, SharingStorage storage, long expiry) {
    /** The version is null where the protocol leaves it out. */
    JsonNode protocol(ObjectNode protocol, Long version) {
        return line(
                "protocol",
                delta
                        ? versioned(object(), version).set("deltaProtocol", protocol)
                        : object().put("minReaderVersion", 1));
    }

    JsonNode metadata(ObjectNode metadata, Long version) {
        if (delta) {
            return line("metaData", versioned(object(), version).set("deltaMetadata", metadata));
        }
        ObjectNode plain = metadata.deepCopy().retain("id", "name", "description", "schemaString", "partitionColumns");
        plain.putObject("format").put("provider", "parquet");
        if (hasChangeFeed(metadata)) {
            plain.putObject("configuration").put("enableChangeDataFeed", "true");
        }
        return line("metaData", versioned(plain, version));
    }

    /** The kind is {@code file} in a snapshot, and otherwise the action's own: add, remove or cdc. */
    JsonNode file(String kind, ObjectNode action, Long version) {
        Path file = log.file(action.get("path").asText());
        String url = storage.sign(file, expiry);
        ObjectNode body = versioned(object().put("id", id(file)).put("expirationTimestamp", expiry), version);
        if (version != null) {
            body.put("timestamp", log.timestamp(version));
        }
        if (!delta) {
            body.setAll(action.deepCopy().retain("partitionValues", "size", "stats"));
            return line(kind.replace("cdc", "cdf"), body.put("url", url));
        }
        ObjectNode signed = action.deepCopy().put("path", url);
        if (signed.get("deletionVector") instanceof ObjectNode vector
                && !vector.get("storageType").asText().equals("i")) {
            Path stored = log.vectorFile(vector);
            vector.put("storageType", "p").put("pathOrInlineDv", storage.sign(stored, expiry));
            body.put("deletionVectorFileId", id(stored));
        }
        return line("file", body.set("deltaSingleAction", line(kind.replace("file", "add"), signed)));
    }

    static boolean hasChangeFeed(JsonNode metadata) {
        return metadata.path("configuration").path("delta.enableChangeDataFeed").asBoolean();
    }

    static JsonNode line(String kind, JsonNode body) {
        return object().set(kind, body);
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    private String id(Path file) {
        return UUID.nameUUIDFromBytes((delta + file.toString()).getBytes(UTF_8)).toString();
    }

    private static ObjectNode versioned(ObjectNode body, Long version) {
        return version == null ? body : body.put("version", version);
    }
}
