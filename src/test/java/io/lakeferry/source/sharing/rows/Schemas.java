package io.lakeferry.source.sharing.rows;

/** Writes Delta's schema JSON. A type is a word, or JSON made here. */
final class Schemas {
    private Schemas() {}

    static String field(String name, String type) {
        return "{\"name\":\"%s\",\"type\":%s,\"nullable\":true,\"metadata\":{}}".formatted(name, json(type));
    }

    static String mapped(String name, String type, String physicalName, int id) {
        return """
                {"name":"%s","type":%s,"nullable":true,
                "metadata":{"delta.columnMapping.physicalName":"%s","delta.columnMapping.id":%d}}""".formatted(name, json(type), physicalName, id);
    }

    static String struct(String... fields) {
        return "{\"type\":\"struct\",\"fields\":[" + String.join(",", fields) + "]}";
    }

    static String array(String element) {
        return "{\"type\":\"array\",\"elementType\":" + json(element) + ",\"containsNull\":true}";
    }

    static String map(String key, String value) {
        return "{\"type\":\"map\",\"keyType\":" + json(key) + ",\"valueType\":" + json(value) + "}";
    }

    private static String json(String type) {
        return type.startsWith("{") ? type : '"' + type + '"';
    }
}
