package io.lakeferry.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Map;

/** One HTTP request. Leaving it unanswered drops its connection. */
record Call(HttpExchange exchange, byte[] body) {
    static final ObjectMapper JSON = new ObjectMapper();

    String method() {
        return exchange.getRequestMethod();
    }

    String path() {
        return exchange.getRequestURI().getPath();
    }

    String header(String name) {
        return exchange.getRequestHeaders().getFirst(name);
    }

    JsonNode json() throws IOException {
        return JSON.readTree(body);
    }

    void answer(Object json) throws IOException {
        answer(200, json);
    }

    void answer(int status, Object json) throws IOException {
        answer(status, "application/json", JSON.writeValueAsBytes(json));
    }

    void answer(int status, String contentType, byte[] content) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", contentType);
        exchange.sendResponseHeaders(status, content.length);
        exchange.getResponseBody().write(content);
    }

    void refuse(int status, String code, String message) throws IOException {
        exchange.getResponseHeaders().set("X-Thriftserver-Error-Message", message);
        answer(status, Map.of("error_code", code, "message", message));
    }

    void unavailable(boolean retryAfter) throws IOException {
        if (retryAfter) {
            exchange.getResponseHeaders().set("Retry-After", "1");
        }
        refuse(503, "TEMPORARILY_UNAVAILABLE", "The service is temporarily unavailable.");
    }
}
