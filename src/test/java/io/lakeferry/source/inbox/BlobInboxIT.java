package io.lakeferry.source.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.models.BlobHttpHeaders;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import io.lakeferry.testing.Azurite;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class BlobInboxIT extends InboxContract {
    private final Azurite azurite = Azurite.shared();
    private String container;

    @Override
    Map<String, String> prepare() {
        container = azurite.newContainer();
        return connection("KEY", azurite.key());
    }

    private Map<String, String> connection(String login, String secret) {
        return Map.of(
                "CONNECTION_LAKE_ACCOUNT",
                azurite.account(),
                "CONNECTION_LAKE_ENDPOINT",
                azurite.endpoint(),
                "CONNECTION_LAKE_" + login,
                secret);
    }

    private String sas(String rights) {
        return azurite.sas(container, rights, Instant.now().plus(Duration.ofHours(1)));
    }

    @Override
    String root() {
        return "abfss://" + container + "@lake/";
    }

    @Override
    void put(String name, String content) {
        blob(name).upload(BinaryData.fromString(content), true);
    }

    /** A blob's time has whole seconds. */
    @Override
    void letTimePass() throws InterruptedException {
        Thread.sleep(1010 - System.currentTimeMillis() % 1000);
    }

    @Override
    Map<String, String> held() {
        return azurite.blobs(container).stream()
                .collect(Collectors.toMap(
                        Function.identity(),
                        name -> blob(name).downloadContent().toString()));
    }

    private BlobClient blob(String name) {
        return azurite.container(container).getBlobClient(name);
    }

    @Test
    void directoriesAreNoFilesAndAnEmptyFolderIsNoError() throws IOException {
        putAll("in/x/a.csv", "invoices.csv");
        for (String folder : List.of("in", "in/x", "in/empty")) {
            put(folder, "");
            blob(folder).setMetadata(Map.of("hdi_isfolder", "true"));
        }

        assertThat(ready("in?subfolders=true")).containsExactly("in/x/a.csv");
        assertThat(ready("in/empty")).isEmpty();
        assertThat(ready("inv")).isEmpty();
        assertThat(list(endpoint("in/x").source()).ready().get(0).blobUri())
                .contains("abfss://" + container + "@" + azurite.account() + ".dfs.core.windows.net/in/x/a.csv");
    }

    @Test
    void aReadGivesTheListedVersionOrFails() throws IOException {
        String large = "0123456789\n".repeat(400_000);
        put("in/a.csv", large);

        try (Source source = endpoint("in").source()) {
            SourceFile file = source.list().ready().get(0);
            assertThat(read(file)).isEqualTo(large);
        }
        try (Source source = endpoint("in").source()) {
            SourceFile file = source.list().ready().get(0);
            put("in/a.csv", large.replace('0', 'x'));

            assertThatThrownBy(() -> read(file)).isInstanceOf(IOException.class).hasMessageContaining("rewritten");
        }
    }

    @Test
    void aBlobWithAContentEncodingComesAsItIsStored() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write("id\n1\n".getBytes(StandardCharsets.UTF_8));
        }
        blob("a.csv.gz").upload(BinaryData.fromBytes(packed.toByteArray()));
        blob("a.csv.gz").setHttpHeaders(new BlobHttpHeaders().setContentEncoding("gzip"));

        try (Source source = endpoint("").source();
                InputStream in = source.list().ready().get(0).open()) {
            assertThat(in.readAllBytes()).isEqualTo(packed.toByteArray());
        }
    }

    @Test
    void aMoveThatCouldNotDeleteIsFinishedWithoutASecondCopy() throws IOException {
        putAll("in/a.csv");

        inboxes = Inboxes.in(directory, connection("SAS", sas("rwl")));
        assertThat(takeAll("in?afterLoad=move")).isEmpty();
        assertThat(held()).containsOnlyKeys("in/a.csv", "in/.loaded/a.csv");

        inboxes = Inboxes.in(directory, connection("SAS", sas("rwdl")));
        assertThat(takeAll("in?afterLoad=move")).containsExactly("in/a.csv");
        assertThat(held()).containsOnlyKeys("in/.loaded/a.csv");
    }

    @Test
    void aReadOnlySasServesCommandsAndErrorsNameTheConnection() {
        put("in/a.csv", "id\n1\n");
        String sas = sas("rl");
        Desk desk = new Desk(directory, new Site(connection("SAS", sas), List::of));

        desk.run("preview", root() + "in").ok("id");
        assertThat(desk.load(root() + "in", "afterLoad=delete")
                        .ok("afterLoadWhenEmbedded=true")
                        .text())
                .doesNotContain(sas);
        assertThat(desk.ids()).containsExactly("1");
        assertThat(held()).containsOnlyKeys("in/a.csv");

        desk.with("CONNECTION_LAKE_SAS", sas("r"))
                .run("preview", root() + "in")
                .failed("connection.lake.sas lacks the right to list.");
        desk.with("CONNECTION_LAKE_SAS", null)
                .with("CONNECTION_LAKE_KEY", azurite.key())
                .run("preview", "abfss://absent@lake/in")
                .failed("the container absent does not exist", "the inbox's URL");
    }

    @Test
    void loadsFromTheStagesContainerWithItsLoginAndNeverListsStagedFiles() {
        Desk desk = new Desk(directory, Site.standIn(StandIn.Protocol.THRIFT)).with("STAGE_KEEP", "true");
        container = desk.site().container();
        String all = "abfss://" + container + "@" + azurite.account() + ".dfs.core.windows.net/**";
        put("in/a.csv", "id\n1\n2\n");

        desk.load(all).ok();

        assertThat(desk.ids()).containsExactly("1", "2");
        assertThat(azurite.blobs(container)).anyMatch(name -> name.startsWith("lakeferry/"));
        put("t-0123456789abcdef-0000000002-manifest.csv", "of a stage in the container's root");
        assertThat(list(Inboxes.in(directory, desk.site().environment())
                                .endpoint(all)
                                .source())
                        .ready())
                .extracting(SourceFile::address)
                .containsExactly(all.replace("**", "in/a.csv"));
    }
}
