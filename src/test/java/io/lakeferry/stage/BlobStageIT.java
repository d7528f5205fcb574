package io.lakeferry.stage;

import static io.lakeferry.stage.StageUnderTest.at;
import static io.lakeferry.stage.StageUnderTest.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import io.lakeferry.testing.Azurite;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.azure.storage.blob.BlobEndpoint;
import org.junit.jupiter.api.Test;

/** The contract on Azurite with the account key, and what only a Blob stage does. */
class BlobStageIT extends StageContract {
    private final Azurite azurite = Azurite.shared();
    private final String container = azurite.newContainer();
    private final Map<String, String> settings = with(at(azurite, container), "key", azurite.key());

    @Override
    Stage open() {
        return StageUnderTest.open(settings);
    }

    @Test
    void keepsItsBlobsInItsFolder() {
        stage.createIfAbsent("a", bytes("x"));
        StageUnderTest.open(with(settings, "path", "/in/deep/")).createIfAbsent("b", bytes("x"));
        StageUnderTest.open(with(settings, "path", "/")).createIfAbsent("c", bytes("x"));

        assertThat(azurite.blobs(container)).containsExactly("c", "in/deep/b", "lakeferry/a");
        assertThat(stage.list("")).containsExactly("a");
    }

    @Test
    void lendsItsClientToNoOtherEndpoint() {
        BlobEndpoint other = context.getEndpoint(
                "azure-storage-blob:other/files?credentialType=SHARED_ACCOUNT_KEY&accessKey=b3RoZXIh",
                BlobEndpoint.class);

        assertThat(other.getBlobServiceClient().getAccountName()).isEqualTo("other");
    }

    @Test
    void leavesDirectoriesOutOfTheList() {
        BlobClient directory = azurite.container(container).getBlobClient("lakeferry/directory");
        directory.upload(BinaryData.fromString(""));
        directory.setMetadata(Map.of("hdi_isfolder", "true"));
        azurite.container(container).getBlobClient("lakeferry/nested/file").upload(BinaryData.fromString("x"));

        assertThat(stage.list("")).isEmpty();
    }

    @Test
    void signsASasThatReadsAndLists() {
        stage.createIfAbsent("part", bytes("rows"));

        Stage warehouse = StageUnderTest.open(with(at(azurite, container), "sas", stage.sas()));

        assertThat(warehouse.list("")).containsExactly("part");
        assertThat(warehouse.read("part").orElseThrow()).isEqualTo(bytes("rows"));
        assertThat(stage.sas()).contains("sp=rl&", "sr=c&");
    }

    @Test
    void takesASasAfterAQuestionMarkOrInAUrl() {
        stage.createIfAbsent("part", bytes("rows"));
        String sas = azurite.sas(container, "rwdl", Instant.now().plusSeconds(600));

        for (String pasted : List.of("?" + sas + "\n", azurite.endpoint() + "/" + container + "?" + sas)) {
            Stage given = StageUnderTest.open(with(at(azurite, container), "sas", pasted));

            assertThat(given.list("")).containsExactly("part");
            assertThat(given.sas()).isEqualTo(sas);
        }
    }

    @Test
    void uploadsFourFilesAtOnceThatEachExceedTheHeap() throws Exception {
        Path file = work.resolve("big");
        try (RandomAccessFile big = new RandomAccessFile(file.toFile(), "rw")) {
            big.setLength(70 << 20);
        }
        try (Azurite own = Azurite.start()) {
            String name = own.newContainer();

            UploadProgram.run(
                    List.of("-Xmx64m", "-cp", System.getProperty("java.class.path")),
                    file,
                    with(at(own, name), "key", own.key()));

            assertThat(own.container(name).listBlobs())
                    .hasSize(3)
                    .allMatch(blob -> blob.getProperties().getContentLength() == 70 << 20);
        }
    }
}
