package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads fields that a server may leave out, or give as null or as the empty string. */
final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static Optional<String> text(JsonNode parent, String key) {
        return Optional.of(parent.path(key).asText("")).filter(text -> !text.isEmpty());
    }

    /** Servers that are built on Protocol Buffers write long numbers as strings. */
    static Optional<Long> number(JsonNode parent, String key) {
        return Optional.of(parent.path(key).asLong(-1)).filter(number -> number >= 0);
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** A null becomes the empty string. */
    static Map<String, String> textsByKey(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, field -> field.getValue().asText("")));
    }

    static String required(JsonNode parent, String key) {
        return text(parent, key).orElseThrow(() -> lacking(key));
    }

    static long requiredNumber(JsonNode parent, String key) {
        return number(parent, key).orElseThrow(() -> lacking(key));
    }

    private static Unusable lacking(String key) {
        return new Unusable("the answer lacks the field " + key + ". Tell the provider");
    }
}
