package io.lakeferry.source.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lakeferry.failure.Failure;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Azurite does not do: short and empty pages, and downloads that break off. */
class BlobTransferTest {
    private static final String CONTENT = "0123456789".repeat(RangeStream.RANGE_BYTES / 10 + 2);

    @TempDir
    Path directory;

    private final List<String> downloads = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/acme/box", this::page);
        server.createContext("/acme/box/a.csv", this::breakOffOnce);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void page(HttpExchange exchange) throws IOException {
        String query = exchange.getRequestURI().getQuery();
        String blobs = query.contains("marker=empty")
                ? ""
                : """
                <Blob><Name>%s</Name><Properties><Last-Modified>Mon, 02 Mar 2026 10:00:00 GMT</Last-Modified>\
                <Etag>0x1</Etag><Content-Length>%d</Content-Length></Properties></Blob>\
                """.formatted(query.contains("marker=last") ? "b.csv" : "a.csv", CONTENT.length());
        String next = query.contains("marker=empty") ? "last" : query.contains("marker=last") ? "" : "empty";
        byte[] body = ("<EnumerationResults><Blobs>" + blobs + "</Blobs><NextMarker>" + next
                        + "</NextMarker></EnumerationResults>")
                .getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/xml");
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private void breakOffOnce(HttpExchange exchange) throws IOException {
        String range = exchange.getRequestHeaders().getFirst("x-ms-range");
        downloads.add(
                range + " of " + StringUtils.strip(exchange.getRequestHeaders().getFirst("If-Match"), "\""));
        int from = Integer.parseInt(StringUtils.substringBetween(range, "=", "-"));
        int to = Integer.parseInt(StringUtils.substringAfter(range, "-"));
        exchange.getResponseHeaders().set("ETag", "\"0x1\"");
        exchange.getResponseHeaders().set("Content-Range", "bytes " + from + "-" + to + "/" + CONTENT.length());
        exchange.sendResponseHeaders(206, to + 1L - from);
        boolean breaks = downloads.size() == 2;
        exchange.getResponseBody()
                .write(CONTENT.substring(from, breaks ? to - 1 : to + 1).getBytes(UTF_8));
        exchange.getResponseBody().flush();
        // Where bytes are still owed, this throws, and the server then drops the connection.
        exchange.getResponseBody().close();
    }

    private InboxEndpoint inbox() {
        return Inboxes.in(
                        directory,
                        Map.of(
                                "CONNECTION_LAKE_ACCOUNT", "acme",
                                "CONNECTION_LAKE_KEY", "dHJhbnNmZXItdGVzdA==",
                                "CONNECTION_LAKE_ENDPOINT",
                                        "http://127.0.0.1:"
                                                + server.getAddress().getPort() + "/acme"))
                .endpoint("abfss://box@lake/");
    }

    @Test
    void aListingGoesOnPastAnEmptyPage() {
        assertThat(InboxContract.list(inbox().source()).ready())
                .extracting(SourceFile::address)
                .containsExactly("abfss://box@lake/a.csv", "abfss://box@lake/b.csv");
    }

    @Test
    void aBrokenDownloadResumesUnderTheListedETag() throws IOException {
        try (Source source = inbox().source()) {
            assertThat(InboxContract.read(source.list().ready().get(0))).isEqualTo(CONTENT);
        }
        assertThat(downloads).hasSize(3).allMatch(asked -> asked.endsWith(" of 0x1"));
        assertThat(downloads.get(2)).doesNotStartWith("bytes=0-");
    }

    @Test
    void withoutRetriesItEndsTheRunAndNeverPassesForTheWholeFile() {
        try (Source source = inbox().sourceNow()) {
            SourceFile file = source.list().ready().get(0);

            assertThatThrownBy(() -> InboxContract.read(file))
                    .isInstanceOf(Failure.class)
                    .hasMessageStartingWith("Cannot read abfss://box@lake/a.csv");
        }
    }
}
