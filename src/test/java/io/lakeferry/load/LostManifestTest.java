package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone deletes or damages a manifest after its batch has landed, and before history says so. */
class LostManifestTest {
    private static final String MANIFEST = "manifest.csv";
    private static final String DAMAGED = "\"1\"x,";

    private Desk desk;

    @BeforeEach
    void writeAFile(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("in/a.csv", "id\n1\n2\n");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = DAMAGED)
    void theRunPutsItBack(String content) {
        Interrupted.load(desk, Map.of(), "after copy 1", () -> Blobs.replace(desk, MANIFEST, content));

        desk.load("in").ok("Nothing new");
        assertEachRowOnce();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = DAMAGED)
    void afterACrashTheNextRunPutsItBack(String content) {
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        Blobs.replace(desk, MANIFEST, content);

        desk.withNewLedger().load("in").ok("Putting back");

        assertEachRowOnce();
    }

    @Test
    void aCopyThatWasCutShortIsNotPutBack() throws IOException {
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        byte[] whole = Files.readAllBytes(copy());
        Files.write(copy(), Arrays.copyOf(whole, whole.length - 4));

        assertThat(desk.load("in").ok().text()).doesNotContain("Putting back");
        assertEachRowOnce();
    }

    @Test
    void withoutACopyItIsNamedAndStopsNoOtherTable() throws IOException {
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        Blobs.replace(desk, MANIFEST, DAMAGED);
        Files.delete(copy());

        desk.load("in").failed(MANIFEST + " in the stage is damaged");
        desk.run("load", "in", "--table", "other").ok("Loaded 1 file");
    }

    @Test
    void aProcessThatWakesAfterARivalHasFinishedItsBatchClaimsNoRows() {
        Interrupted.load(
                desk,
                Map.of(),
                "after copy 1",
                () -> Uncheck.run(() -> {
                    // The rival shares this spool, as a replica would not.
                    Path copy = copy();
                    byte[] content = Files.readAllBytes(copy);
                    desk.withNewLedger().load("in").ok("Loaded 1 file");
                    Files.write(copy, content);
                }));

        assertThat(desk.run("status").ok().out()).contains("0 files, 0 rows").doesNotContain("2 rows");
        assertEachRowOnce();
    }

    private Path copy() throws IOException {
        try (Stream<Path> spooled = Files.list(desk.directory().resolve(".lakeferry/spool"))) {
            return spooled.findAny().orElseThrow();
        }
    }

    private void assertEachRowOnce() {
        assertThat(desk.ids()).containsExactly("1", "2");
        assertThat(desk.site().staged()).isEmpty();
        assertThat(desk.directory().resolve(".lakeferry/spool")).isEmptyDirectory();
    }
}
