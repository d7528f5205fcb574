package io.lakeferry.source.sharing.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that the sharing server of the other tests does not give. JSON is written here with single quotes. */
class OddAnswersTest {
    private static final TableRef TABLE = HttpSharingClientTest.TABLE;
    private static final String PROTOCOL = "{'protocol':{'minReaderVersion':1}}";
    private static final String METADATA = "{'metaData':{'id':'t','schemaString':'{}'}}";
    private static final String TOKEN = "token-of-odd-answers";

    @TempDir
    Path folder;

    private final Queue<HttpHandler> script = new ConcurrentLinkedQueue<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final StopSignal stop = new StopSignal();
    private HttpServer server;
    private String address;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            script.remove().handle(exchange);
        });
        server.start();
        address = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stopServing() {
        server.stop(0);
    }

    private SharingClient client(Duration timeout, StopSignal stop) {
        return new HttpSharingClient(
                new Profile(address, new Profile.Token(TOKEN, null)),
                HttpSharingClientTest.patience(0, Duration.ZERO, timeout),
                null,
                true,
                stop,
                InstantSource.system());
    }

    private SharingClient client() {
        return client(Duration.ofMinutes(10), stop);
    }

    private void answer(int status, Map<String, String> headers, byte[] body) {
        script.add(exchange -> {
            headers.forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
    }

    private void answer(int version, String... lines) {
        answer(200, Map.of("Delta-Table-Version", "" + version), json(lines));
    }

    private static byte[] json(String... lines) {
        return String.join("\n", lines).replace('\'', '"').getBytes(UTF_8);
    }

    private String file(String id) {
        return "{'file':{'id':'" + id + "','size':3,'url':'" + address + "/a%3Db/f?sig=x%2By%2F+z&e=1'}}";
    }

    @Test
    void pollsAnAsynchronousQueryAndPagesItThere() {
        String pending = "{'queryStatus':{'queryId':'q/1','status':'pending'}}";
        answer(0, pending);
        answer(0, pending);
        answer(7, PROTOCOL, METADATA, file("a"), "{'news':{}}", "{'endStreamAction':{'nextPageToken':'2'}}");
        answer(7, PROTOCOL, METADATA, file("b"), "{'endStreamAction':{'nextPageToken':''}}");

        try (FileListing listing = client().snapshot(TABLE)) {
            assertThat(listing.files()).extracting(FileAction::id).containsExactly("a", "b");
            assertThat(listing.metadata().version()).isEqualTo(7);
        }
        assertThat(requests.get(0)).contains("idempotencyKey");
        assertThat(requests.get(3)).endsWith("/orders/queries/q%2F1 {\"pageToken\":\"2\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'queryStatus':{'queryId':'q','status':'failed','errorMessage':'no view'}} | no view
            PROTOCOL;{'metaData':{'id':'t','schemaString':'{}','accessModes':['dir']}} | only as a directory
            PROTOCOL;{'metaData':{'id':'t','schemaString':'{}','numFiles':2}};FILE     | cut short
            PROTOCOL;METADATA;{'file':{'id':'a','url':'https://s/f?sig=hush            | cut short
            PROTOCOL                                                                   | cut short
            PROTOCOL;METADATA;FILE;FILE                                                | twice
            PROTOCOL;METADATA;{'file':{'id':'a','url':'https://s/f?sig=hush'}}         | lacks the field size
            PROTOCOL;METADATA;{'endStreamAction':{'errorMessage':'at https://s/f?X-Amz-Signature=hush'}} | broke off
            <html>hush</html>                                                          | not JSON
            """)
    void refusesAListingThatIsNotWhole(String lines, String words) {
        answer(
                1,
                lines.replace("PROTOCOL", PROTOCOL)
                        .replace("METADATA", METADATA)
                        .replace("FILE", file("a"))
                        .replace(';', '\n'));

        assertThatThrownBy(() -> client().snapshot(TABLE))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("acme.sales.orders", words)
                .hasMessageNotContaining("hush");
    }

    @Test
    void refusesPagesOfTwoVersionsOrWithoutAnEnd() {
        answer(1, PROTOCOL, METADATA, file("a"), "{'endStreamAction':{'nextPageToken':'2'}}");
        answer(2, PROTOCOL, METADATA, file("b"));
        assertThatThrownBy(() -> client().snapshot(TABLE)).hasMessageContaining("changed between two pages");

        answer(0, "{'nextPageToken':'2'}");
        answer(0, "{'nextPageToken':'2'}");
        assertThatThrownBy(() -> client().shares()).hasMessageContaining("circle");
    }

    @Test
    void aTableWithoutAVersionIsNotVersioned() {
        answer(200, Map.of(), json(PROTOCOL, METADATA));

        assertThat(client().metadata(TABLE).isVersioned()).isFalse();
    }

    @Test
    void aSnapshotInPlaceOfHistoryIsNoHistory() {
        answer(3, PROTOCOL, METADATA, file("a"));

        assertThatThrownBy(() -> client().history(TABLE, 2, 3)).isInstanceOf(NoHistory.class);
    }

    @Test
    void theLoginFollowsNoRedirect() {
        answer(307, Map.of("Location", address + "/elsewhere"), json());

        assertThatThrownBy(() -> client().shares()).hasMessageContaining("not sent on");
        assertThat(requests).hasSize(1);
    }

    @Test
    void sendsASignedUrlUnchangedAndRefusesAFileThatIsTooLong() {
        answer(1, PROTOCOL, METADATA, file("a"));
        answer(200, Map.of(), json("four"));

        try (FileListing listing = client().snapshot(TABLE)) {
            assertThatThrownBy(() -> listing.download(listing.files().get(0), folder.resolve("f")))
                    .hasMessageContaining("longer than the 3 bytes");
        }
        assertThat(requests.get(1)).isEqualTo("/a%3Db/f?sig=x%2By%2F+z&e=1 ");
    }

    @Test
    void takesALastingServerErrorForMissingHistoryButNotAnOutage() {
        answer(500, Map.of(), json("{}"));
        assertThatThrownBy(() -> client().changes(TABLE, 1, 2)).isInstanceOf(NoHistory.class);

        answer(503, Map.of(), json("{}"));
        assertThatThrownBy(() -> client().changes(TABLE, 1, 2))
                .isNotInstanceOf(NoHistory.class)
                .hasMessageContaining("503");
    }

    @Test
    void downloadsARemovedFileWhoseSizeIsListedAsZero() {
        answer(1, PROTOCOL, METADATA, "{'remove':{'id':'a','size':0,'version':1,'url':'" + address + "/a'}}");
        answer(200, Map.of(), json("abc"));

        try (FileListing listing = client().history(TABLE, 1, 1)) {
            listing.download(listing.files().get(0), folder.resolve("a"));
        }

        assertThat(folder.resolve("a")).hasContent("abc");
    }

    @Test
    void aBodyThatStallsTimesOutOrHeedsAStop() {
        HttpHandler stall = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(json(PROTOCOL));
            exchange.getResponseBody().flush();
        };
        script.add(exchange -> {
            stall.handle(exchange);
            stop.request();
        });
        assertThatThrownBy(() -> client().metadata(TABLE)).isInstanceOf(StopSignal.Stopped.class);

        script.add(stall);
        SharingClient hasty = client(Duration.ofMillis(200), new StopSignal());
        assertThatThrownBy(() -> hasty.metadata(TABLE)).hasMessageContaining("timed out");
    }

    @Test
    void readsDeletionVectorsInlineAndFromAFileAndChecksThem() {
        String line = "{'file':{'id':'%s','deltaSingleAction':{'add':{'path':'p','size':1,'deletionVector':"
                + "{'storageType':'%s','pathOrInlineDv':'%s','offset':2,'sizeInBytes':%d,'cardinality':1}}}}}";
        answer(
                1,
                PROTOCOL,
                METADATA,
                line.formatted("a", "i", "HelloWorld", 7),
                line.formatted("b", "p", address + "/v", 9));
        // CRC-32's published check value is that of these nine digits.
        byte[] stored = ByteBuffer.allocate(19)
                .putShort((short) 1)
                .putInt(9)
                .put(json("123456789"))
                .putInt(0xCBF43926)
                .array();
        byte[] damaged = stored.clone();
        damaged[8]++;
        answer(200, Map.of(), stored);
        answer(206, Map.of("Content-Range", "bytes 2-18/19"), Arrays.copyOfRange(stored, 2, 19));
        answer(200, Map.of(), damaged);

        try (FileListing listing = client().snapshot(TABLE)) {
            FileAction inFile = listing.files().get(1);
            assertThat(listing.deletionVector(listing.files().get(0)))
                    .asHexString()
                    .isEqualTo("864FD26FB559F7");
            assertThat(listing.deletionVector(inFile)).asString().isEqualTo("123456789");
            assertThat(listing.deletionVector(inFile)).asString().isEqualTo("123456789");
            assertThatThrownBy(() -> listing.deletionVector(inFile)).hasMessageContaining("damaged");
        }
    }
}
