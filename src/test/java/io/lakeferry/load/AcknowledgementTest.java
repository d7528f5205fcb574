package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a source may take away, and what it means when their names return. */
class AcknowledgementTest {
    private static final String DELETE = "afterLoad=delete";

    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("in/a.csv", "id\n1\n");
    }

    private String[] left() {
        return desk.directory().resolve("in").toFile().list();
    }

    @Test
    void onlyFilesWhoseRowsAreInTheTableGo() {
        desk.write("in/header.csv", "id\n");
        desk.write("in/stalled.csv", "");
        desk.write("in/bad.csv", "id\n2,3\n");
        desk.run("load", "in", "--table", "t", "--set", DELETE, "--dry-run").failed("bad.csv");
        assertThat(left()).hasSize(4);

        desk.load("in", DELETE).failed("bad.csv");

        assertThat(left()).containsExactlyInAnyOrder("bad.csv", "stalled.csv");
    }

    @Test
    void aFileThatACrashLeftGoesWithTheNextRun() {
        Interrupted.load(desk, Map.of("afterLoad", "delete"), "after copy 2", Interrupted.CRASH);
        assertThat(left()).containsExactly("a.csv");

        desk.withNewLedger().load("in", DELETE).ok();

        assertThat(left()).isEmpty();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aFileLoadsIntoATableThatWasDroppedBeforeItGoes() {
        desk.writeRoute("");
        desk.run("run", "--once").ok();
        desk.sql("DROP TABLE t");
        desk.writeRoute("&" + DELETE, "");

        desk.run("run", "--once").ok("Loaded 1 file");

        assertThat(left()).isEmpty();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aNameThatReturnsIsANewFileUnlessItRepeatsItsRows() {
        desk.load("in", DELETE).ok();
        desk.write("in/a.csv", "id\n2\n");
        desk.load("in", DELETE).ok("Loaded 1 file");

        desk.write("in/a.csv", "id\r\n2\r\n");
        desk.load("in", DELETE).ok("has come again", "Nothing new");
        assertThat(left()).isEmpty();

        desk.write("in/a.csv", "id\n2\n3\n");
        desk.load("in", DELETE).failed("begins with all the rows of the last file of its name");
        desk.load("in", DELETE, "onResend=append_new").ok("1 row");
        assertThat(desk.ids()).containsExactly("1", "2", "3");

        desk.write("in/a.csv", "id\n2\n3\n");
        desk.load("in", DELETE, "onResend=append").ok("2 rows");
    }

    @Test
    void aMirrorKeepsItsFiles() {
        desk.load("in", DELETE, "mode=replace").misused("replace_on_new_data");
        desk.writeRoute("&" + DELETE, "?mode=replace");
        desk.run("check").failed("afterLoad must keep them");

        assertThat(left()).containsExactly("a.csv");
    }
}
