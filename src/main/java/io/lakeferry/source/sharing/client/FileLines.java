package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the file actions of both formats, and hands their URLs to the links. */
final class FileLines {
    private static final Map<String, FileAction.Kind> KINDS = Map.of(
            "add",
            FileAction.Kind.ADD,
            "remove",
            FileAction.Kind.REMOVE,
            "cdf",
            FileAction.Kind.CDC,
            "cdc",
            FileAction.Kind.CDC);

    private final Links links;
    private final boolean ofChanges;

    /** Files of one partition share its values. */
    private final Map<Map<String, String>, Map<String, String>> partitions = new HashMap<>();

    FileLines(Links links, boolean ofChanges) {
        this.links = links;
        this.ofChanges = ofChanges;
    }

    /** Empty for a line of a kind that this client does not know. */
    Optional<FileAction> read(JsonNode line, long tableVersion) throws IOException {
        JsonNode file = line.path("file");
        boolean isDelta = file.hasNonNull("deltaSingleAction");
        if (file.isObject() && !isDelta) {
            if (ofChanges) {
                throw new Refusal(501, "it answers with a snapshot", null);
            }
            return Optional.of(action(FileAction.Kind.ADD, file, file, "url", tableVersion));
        }
        JsonNode holder = isDelta ? file.path("deltaSingleAction") : line;
        for (Map.Entry<String, FileAction.Kind> kind : KINDS.entrySet()) {
            JsonNode action = holder.path(kind.getKey());
            if (action.isObject()) {
                JsonNode wrapper = isDelta ? file : action;
                long version = ofChanges ? Json.requiredNumber(wrapper, "version") : tableVersion;
                return Optional.of(action(kind.getValue(), wrapper, action, isDelta ? "path" : "url", version));
            }
        }
        if (isDelta) {
            throw new Unusable("it lists a file that is neither added, removed nor a change. Tell the provider");
        }
        return Optional.empty();
    }

    private FileAction action(FileAction.Kind kind, JsonNode wrapper, JsonNode action, String urlKey, long version) {
        if (!ofChanges && kind != FileAction.Kind.ADD) {
            throw new Unusable("the snapshot holds changes. Tell the provider");
        }
        String id = Json.required(wrapper, "id");
        links.putFile(id, Json.required(action, urlKey));
        Json.number(wrapper, "expirationTimestamp").ifPresent(links::expiresAt);
        // A removal need not state its size, and a server may then write 0, which no Parquet file has.
        long size = Json.number(action, "size")
                .filter(bytes -> bytes > 0 || kind != FileAction.Kind.REMOVE)
                .orElseGet(() -> kind == FileAction.Kind.REMOVE ? -1 : Json.requiredNumber(wrapper, "size"));
        JsonNode vector = action.path("deletionVector");
        return new FileAction(
                kind,
                id,
                size,
                partitions.computeIfAbsent(Json.textsByKey(action.path("partitionValues")), values -> values),
                numRecords(action.path("stats").asText("")),
                version,
                // Delta marks every change file as no change of data.
                kind == FileAction.Kind.CDC || action.path("dataChange").asBoolean(true),
                vector.isObject()
                        ? vector(
                                vector,
                                Json.text(wrapper, "deletionVectorFileId")
                                        .orElseGet(() -> id + " " + kind + " " + version))
                        : null);
    }

    private DeletionVector vector(JsonNode descriptor, String fileId) {
        String storage = Json.required(descriptor, "storageType");
        String content = Json.required(descriptor, "pathOrInlineDv");
        boolean isInline = storage.equals("i");
        if (storage.equals("p")) {
            links.putVector(fileId, content);
        } else if (!isInline) {
            throw new Unusable("a deletion vector comes without a signed URL. Tell the provider");
        }
        return new DeletionVector(
                isInline,
                isInline ? content : fileId,
                Json.number(descriptor, "offset").orElse(1L),
                Math.toIntExact(Json.requiredNumber(descriptor, "sizeInBytes")),
                Json.requiredNumber(descriptor, "cardinality"));
    }

    /** Statistics are optional, so unreadable ones count as none. */
    private static @Nullable Long numRecords(String stats) {
        try (JsonParser fields = Json.MAPPER.createParser(stats)) {
            fields.nextToken();
            for (String name = fields.nextFieldName(); name != null; name = fields.nextFieldName()) {
                if (fields.nextToken() == JsonToken.VALUE_NUMBER_INT && name.equals("numRecords")) {
                    return fields.getLongValue();
                }
                fields.skipChildren();
            }
            return null;
        } catch (IOException unreadable) {
            return null;
        }
    }
}
