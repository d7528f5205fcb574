package io.lakeferry.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server's answers as the protocol words them, read with no client of ours. */
class SharingServerTest {
    private static final String TABLE = "/shares/S/schemas/c/tables/t";
    private static final String DELTA = "responseFormat=delta;includeEndStreamAction=true";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final SharingServer server = new SharingServer();
    private DeltaFolder folder;
    private ServedTable table;

    @BeforeEach
    void share(@TempDir Path directory) {
        folder = DeltaFolder.create(directory, "id long, day date", "day")
                .append("VALUES (1, '2024-01-01'), (2, '2024-01-01'), (3, NULL)");
        table = server.share("s.c.t", folder.path());
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void listsASnapshotInBothFormats() throws Exception {
        List<JsonNode> plain = query("{}", "responseformat=delta,parquet");
        assertThat(plain).hasSize(4);
        assertThat(plain.get(2).at("/file/partitionValues/day").asText()).isEqualTo("2024-01-01");
        assertThat(plain.get(2).at("/file/stats").asText()).isEqualTo("{\"numRecords\":2}");
        assertThat(plain.get(3).at("/file/partitionValues/day").isNull()).isTrue();

        List<JsonNode> delta = query("{}", DELTA);
        assertThat(delta.get(2).at("/file/deltaSingleAction/add/path").asText())
                .startsWith(server.storage().address());
        assertThat(delta.get(4).has("endStreamAction")).isTrue();
    }

    @Test
    void pagesStayAtOneVersion() throws Exception {
        server.pageSize(1);
        JsonNode token = query("{}", DELTA).get(3).at("/endStreamAction/nextPageToken");
        folder.overwrite("VALUES (9, '2025-01-01')");

        List<JsonNode> second = query("{\"pageToken\":" + token + "}", "");
        assertThat(second).hasSize(3);
        assertThat(second.get(2).at("/file/partitionValues/day").isNull()).isTrue();
    }

    @Test
    void historyLeavesOutCompactionAndMayBeWithheld() throws Exception {
        folder.remove(folder.files().get(1)).compact("VALUES (1, '2024-01-01'), (2, '2024-01-01')");

        List<JsonNode> lines = query("{\"startingVersion\":2}", "");
        assertThat(lines).hasSize(3);
        assertThat(lines.get(2).at("/remove/version").asInt()).isEqualTo(2);
        assertThat(send(call(TABLE + "/changes?startingVersion=2")).body()).contains("not recorded");
        table.history(false);
        assertThat(send(call(TABLE + "/metadata?version=2")).body()).contains("not shared");
    }

    @Test
    void startsFromACheckpointOnceEarlierCommitsAreGone() throws Exception {
        Path log = folder.path().resolve("_delta_log");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute(
                    "COPY (FROM read_json('%1$s/*.json', union_by_name = true)) TO '%1$s/%2$020d.checkpoint.parquet'"
                            .formatted(log, 1));
        }
        Files.delete(log.resolve("%020d.json".formatted(0)));
        folder.append("VALUES (4, '2024-01-02')");

        assertThat(query("{}", "")).hasSize(5);
        assertThat(send(call(TABLE + "/metadata?version=0")).statusCode()).isEqualTo(400);
    }

    @Test
    void storageTakesOnlyALiveSignatureAndNoLogin() throws Exception {
        URI url = URI.create(query("{}", "").get(2).at("/file/url").asText());

        assertThat(send(HttpRequest.newBuilder(url).header("Range", "bytes=-4")).body())
                .isEqualTo("PAR1");
        assertThat(server.traffic().downloadedBytes()).isEqualTo(4);
        assertThat(send(call("").uri(url)).statusCode()).isEqualTo(400);
        server.storage().cutDownloads(1);
        assertThatIOException().isThrownBy(() -> send(HttpRequest.newBuilder(url)));
        server.storage().expireUrls();
        assertThat(send(HttpRequest.newBuilder(url)).statusCode()).isEqualTo(403);
    }

    @Test
    void faultsStrikeAsOftenAsOrdered() throws Exception {
        server.throttle(1, "7");
        assertThat(send(call("/shares")).headers().firstValue("Retry-After")).hasValue("7");
        assertThat(send(call("/shares/s/all-tables")).body()).contains("\"name\":\"t\"");
        server.cutListings(1);
        server.failListings(1, "broken");
        assertThat(query("{}", DELTA)).hasSize(3);
        assertThat(query("{}", DELTA).get(3).at("/endStreamAction/errorMessage").asText())
                .isEqualTo("broken");
        assertThat(query("{}", DELTA)).hasSize(5);
        server.logins().revokeTokens();
        assertThat(send(call("/shares")).statusCode()).isEqualTo(401);
    }

    private List<JsonNode> query(String body, String capabilities) throws Exception {
        HttpResponse<String> response = send(call(TABLE + "/query")
                .header("delta-sharing-capabilities", capabilities)
                .POST(HttpRequest.BodyPublishers.ofString(body)));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body().lines().map(Desk::json).toList();
    }

    private HttpRequest.Builder call(String path) {
        return HttpRequest.newBuilder(URI.create(server.endpoint() + path))
                .header("Authorization", "Bearer " + server.logins().token());
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
