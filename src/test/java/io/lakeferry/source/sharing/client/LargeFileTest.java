package io.lakeferry.source.sharing.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lakeferry.failure.StopSignal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file that is fetched in several ranges at once. */
class LargeFileTest {
    private static final byte[] BYTES = new byte[(int) Storage.LARGE_FILE + 1003];

    static {
        new Random(1).nextBytes(BYTES);
    }

    @TempDir
    Path folder;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> ranges = new CopyOnWriteArrayList<>();
    private final AtomicInteger answersToCut = new AtomicInteger();
    private volatile boolean ignoresRanges;
    private HttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    @AfterEach
    void stopServing() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String range = exchange.getRequestHeaders().getFirst("Range");
        ranges.add(range);
        String[] ends = (ignoresRanges ? "0-" : range.substring("bytes=".length())).split("-", -1);
        int from = Integer.parseInt(ends[0]);
        int until = ends[1].isEmpty() ? BYTES.length : Integer.parseInt(ends[1]) + 1;
        exchange.getResponseHeaders().set("Content-Range", "bytes " + from + "-" + (until - 1) + "/" + BYTES.length);
        exchange.sendResponseHeaders(ignoresRanges ? 200 : 206, until - from);
        exchange.getResponseBody().write(BYTES, from, answersToCut.getAndDecrement() > 0 ? 100_000 : until - from);
        exchange.getResponseBody().flush();
        exchange.getResponseBody().close();
    }

    private boolean arrivesWhole(long listedSize) throws IOException {
        Path to = Files.write(folder.resolve("part"), new byte[BYTES.length + 1]);
        Patience patience = HttpSharingClientTest.patience(2, Duration.ofMillis(1), Duration.ofMinutes(1));
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/part";
        new Storage(new Transport(patience, new StopSignal()))
                .download("the file", refused -> new Storage.Link(url, 0), listedSize, to);
        return Arrays.equals(Files.readAllBytes(to), BYTES);
    }

    @Test
    void eachRangeGoesOnWhereItWasCut() throws IOException {
        answersToCut.set(2);

        assertThat(arrivesWhole(BYTES.length)).isTrue();
        assertThat(ranges).hasSize(10).doesNotHaveDuplicates();
    }

    @Test
    void storageMayIgnoreRanges() throws IOException {
        ignoresRanges = true;

        assertThat(arrivesWhole(BYTES.length)).isTrue();
    }

    @Test
    void anotherSizeThanTheListedOneIsRefused() {
        assertThatThrownBy(() -> arrivesWhole(BYTES.length - 1)).hasMessageContaining("longer than");
        assertThatThrownBy(() -> arrivesWhole(BYTES.length + 1))
                .hasMessageContaining("it has " + BYTES.length + " of the " + (BYTES.length + 1) + " bytes");
    }
}
