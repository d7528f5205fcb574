package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * A protocol and a metadata action, in either format.
 *
 * @param version -1 if the server named none
 */
record Head(JsonNode protocol, JsonNode action, long version) {
    /** The two lines that every page starts with. */
    static Head of(JsonNode first, JsonNode second, @Nullable String versionHeader, boolean ofChanges) {
        if (!first.hasNonNull("protocol") || !second.hasNonNull("metaData")) {
            throw new Unusable("the answer does not start with a table's protocol and metadata. Check the endpoint");
        }
        JsonNode action = second.path("metaData");
        List<String> modes = Json.texts(action.path("accessModes"));
        if (!modes.isEmpty() && modes.stream().noneMatch("url"::equalsIgnoreCase)) {
            throw new Unusable(
                    "it is shared only as a directory, and Lakeferry reads through signed URLs. Ask the provider for the access mode url");
        }
        // A snapshot's version is the header's. Its metadata may name the older version that last changed it.
        long ofAnswer = NumberUtils.toLong(versionHeader, -1);
        long version = ofAnswer >= 0 && !ofChanges
                ? ofAnswer
                : Json.number(action, "version").orElse(ofAnswer);
        return new Head(first.path("protocol"), action, version);
    }

    Metadata metadata() {
        JsonNode needs = protocol.has("deltaProtocol") ? protocol.path("deltaProtocol") : protocol;
        JsonNode table = action.has("deltaMetadata") ? action.path("deltaMetadata") : action;
        return new Metadata(
                Json.required(table, "id"),
                Math.max(version, 0),
                version >= 0,
                Json.required(table, "schemaString"),
                Json.texts(table.path("partitionColumns")),
                Json.textsByKey(table.path("configuration")),
                needs.path("minReaderVersion").asInt(1),
                Set.copyOf(Json.texts(needs.path("readerFeatures"))));
    }

    /** 0 if the server does not say. */
    long statedFiles() {
        return Json.number(action, "numFiles").orElse(0L);
    }
}
