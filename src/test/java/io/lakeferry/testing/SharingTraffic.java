package io.lakeferry.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The requests to a sharing server and to its storage. Each is in the log before its answer is sent. */
public final class SharingTraffic {
    /** The path is decoded and the query is not. The status and the bytes of the body are those of the answer. */
    public record Request(
            boolean storage,
            String method,
            String path,
            String query,
            Headers headers,
            String body,
            int status,
            long bytes) {
        /** Empty if it was not sent. */
        public String header(String name) {
            return Objects.requireNonNullElse(headers.getFirst(name), "");
        }

        /** The last word of the path, such as {@code version}, {@code query} or a file's name. */
        public String call() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    private final Queue<Request> log = new ConcurrentLinkedQueue<>();
    private volatile Duration delay = Duration.ZERO;
    private volatile Consumer<Request> hook = request -> {};

    SharingTraffic() {}

    /** Every answer waits this long, as over a long line. */
    public void delay(Duration time) {
        delay = time;
    }

    /** Runs before each request is answered: the place to change a table, or to order a fault, in mid-load. */
    public void beforeEach(Consumer<Request> action) {
        hook = action;
    }

    /** What the sharing server was asked, token requests included. */
    public List<Request> calls() {
        return log.stream().filter(request -> !request.storage()).toList();
    }

    /** What storage was asked. */
    public List<Request> downloads() {
        return log.stream().filter(Request::storage).toList();
    }

    public long downloadedBytes() {
        return downloads().stream().mapToLong(Request::bytes).sum();
    }

    /** Whether all of a table's files were asked for, and not only its changes. */
    public boolean askedForSnapshot() {
        return calls().stream()
                .anyMatch(call -> call.call().equals("query") && !call.body().contains("startingVersion"));
    }

    public void clear() {
        log.clear();
    }

    Request arrived(HttpExchange exchange, boolean storage) throws IOException {
        Request request = new Request(
                storage,
                exchange.getRequestMethod(),
                exchange.getRequestURI().getPath(),
                Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                0,
                0);
        hook.accept(request);
        try {
            Thread.sleep(delay.toMillis());
        } catch (InterruptedException closed) {
            throw new InterruptedIOException();
        }
        return request;
    }

    void answered(Request asked, int status, long bytes) {
        log.add(new Request(
                asked.storage(),
                asked.method(),
                asked.path(),
                asked.query(),
                asked.headers(),
                asked.body(),
                status,
                bytes));
    }
}
