package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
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
    void skipsAFileThatHasYetToSettle() {
        writeRoute("t", "in?existingFiles=skip&settle=1h");
        desk.run("run", "--once").ok("Skipping 1 file");
        writeRoute("t", "in?existingFiles=skip&settle=0s");

        desk.run("run", "--once").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void loadsAFileWhoseMarkerComesAfterTheFirstLook() {
        runWith("&existingFiles=skip&doneFile=_SUCCESS").ok("Skipping 0 files");
        desk.write("in/_SUCCESS", "");

        desk.run("run", "--once").ok("Loaded 1 file");
    }

    @Test
    void aSecondFeedThatIsToBeSkippedDoesNotLoad() {
        desk.write("other/1.csv", "id\n1\n");
        writeRoute("first", "other?existingFiles=skip&settle=0s");
        desk.run("run", "--once").ok("Skipping 1 file");
        writeRoute("second", "in?existingFiles=skip&settle=0s");

        desk.run("run", "--once").failed("only for a table's first load", "startAfter");

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aSkippedFileThatIsTouchedDoesNotUndoALaterMerge() throws IOException {
        desk.sql("ALTER TABLE t ADD COLUMN word VARCHAR DEFAULT 'old'");
        Path old = desk.write("in/1.csv", "id,word\n1,old\n");
        String[] options = {"existingFiles=skip", "mode=merge", "key=id"};
        desk.load("in", options).ok("Skipping 1 file");
        desk.write("in/2.csv", "id,word\n1,new\n");
        desk.load("in", options).ok("Loaded 1 file");
        Files.setLastModifiedTime(old, FileTime.fromMillis(0));

        desk.load("in", options).failed("touched or rewritten");

        assertThat(desk.rows("SELECT word FROM t")).containsExactly("new");
    }

    private void writeRoute(String id, String inbox) {
        desk.write("routes/feed.yaml", """
                - route:
                    id: %s
                    from:
                      uri: "inbox:%s"
                      steps:
                        - to: lakeferry:t
                """.formatted(id, inbox));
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
