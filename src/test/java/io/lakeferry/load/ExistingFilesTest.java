package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A route's first run into a table that has rows and no history. */
class ExistingFilesTest {
    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.sql("CREATE TABLE t AS SELECT 1::BIGINT AS id");
        desk.write("in/1.csv", "id\n1\n");
    }

    private Outcome runWith(String inboxOptions) {
        desk.writeRoute(inboxOptions, "");
        return desk.run("run", "--once");
    }

    @Test
    void stopsUntilItIsToldWhatIsThere() {
        desk.write("in/2.csv", "id\n2\n");

        runWith("").failed("has rows that Lakeferry did not load", "2 files", "existingFiles=skip", "startAfter");
        runWith("").failed("existingFiles=load");
        assertThat(desk.ids()).containsExactly("1");

        runWith("&startAfter=1.csv").ok("Loaded 1 file");
        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void loadsThemOnRequest() {
        runWith("&existingFiles=load").ok("Loaded 1 file");

        assertThat(desk.ids()).containsExactly("1", "1");
    }

    @Test
    void skipsThemForGoodAndNeverDeletesThem() {
        runWith("&existingFiles=skip&afterLoad=delete").ok("Skipping 1 file");
        desk.write("in/0.csv", "id\n0\n");

        desk.withNewLedger().run("run", "--once").ok("Loaded 1 file");
        runWith("").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("0", "1");
        assertThat(desk.directory().resolve("in").toFile().list()).containsExactly("1.csv");

        desk.write("in/1.csv", "id\n1\n5\n");
        runWith("").failed("has changed since existingFiles=skip");
    }

    @Test
    void skipsNothingThatComesAfterAFirstLookAtAnEmptyFolder() throws IOException {
        Files.delete(desk.directory().resolve("in/1.csv"));
        runWith("&existingFiles=skip").ok();
        desk.write("in/2.csv", "id\n2\n");

        desk.withNewLedger().run("run", "--once").ok("Loaded 1 file");

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void aTableWithoutRowsHoldsNoneOfThem() {
        desk.sql("DELETE FROM t");

        runWith("&existingFiles=skip").ok("Loaded 1 file");
    }

    @Test
    void theRowsOfItsOwnInterruptedBatchRaiseNoQuestion() {
        desk.sql("DELETE FROM t");
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        desk.write("in/2.csv", "id\n2\n");

        runWith("").ok();

        assertThat(desk.ids()).containsExactly("1", "2");
    }
}
