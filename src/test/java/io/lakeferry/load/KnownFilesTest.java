package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What counts as new in a file, given what was loaded before. */
class KnownFilesTest {
    private Desk desk;
    private Path first;

    @BeforeEach
    void loadOneFile(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        first = desk.write("in/a.csv", "id,v\n1,a");
        desk.load("in").ok("Loaded 1 file, 1 row, 8 bytes", "warehouse.main.t", "Created table");
    }

    @Test
    void aTouchedOrResavedFileIsNotNew() throws IOException {
        Files.setLastModifiedTime(first, FileTime.fromMillis(0));
        desk.load("in").ok("Nothing new");
        desk.write("in/a.csv", "id,v\r\n1,\"a\"\r\n");
        desk.load("in", "onResend=append").ok("Nothing new");
        desk.withNewLedger().load("in/*.csv").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aLateFileLoadsWhateverItsNameOrTime() throws IOException {
        Files.setLastModifiedTime(desk.write("in/0.csv", "id,v\n2,b\n"), FileTime.fromMillis(0));

        desk.load("in").ok();

        assertThat(desk.rows("SELECT id, _source_file FROM t ORDER BY id"))
                .containsExactly("1|" + first, "2|" + first.resolveSibling("0.csv"));
    }

    @Test
    void aGrownFileAddsOnlyItsNewRows() {
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n");
        desk.load("in").ok("1 row");
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n\n");
        desk.load("in").ok("Nothing new");
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n\n3,c\n2,b\n");
        desk.withNewLedger().load("in").ok("2 rows");

        assertThat(desk.ids()).containsExactly("1", "2", "2", "3");
    }

    @Test
    void aLastRecordThatGrewFailsWithItsLine() {
        desk.write("in/a.csv", "id,v\n1,abc\n2,b\n");

        desk.load("in").failed("a.csv", "line 2", "reset with --file");

        assertThat(desk.rows("SELECT id, v FROM t")).containsExactly("1|a");

        desk.write("other.csv", "id,v\n9,z\n");
        desk.load("other.csv").ok();
        desk.sql("DELETE FROM t WHERE _source_file = '" + first + "'");
        desk.run("reset", "t", "--file", "in/typo.csv", "--yes").misused("has loaded no file");
        desk.run("reset", "t", "--file", "in/a.csv", "--yes").ok("would forget 1 file");
        desk.run("load", "in", "other.csv", "--table", "t").ok("Loaded 1 file");
        assertThat(desk.rows("SELECT id, v FROM t ORDER BY id")).containsExactly("1|abc", "2|b", "9|z");
    }

    @Test
    void aRewriteIsNoticedEvenWithTheSameSizeAndTime() throws IOException {
        FileTime before = Files.getLastModifiedTime(first);
        Files.setLastModifiedTime(desk.write("in/a.csv", "id,v\n2,b"), before);

        desk.load("in").failed("a.csv has changed since it was loaded", "onResend");
        desk.load("in", "onResend=append").ok();
        desk.load("in").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void theSameRowsUnderAnotherNameWaitForADecision() {
        desk.write("in/copy.csv", "id,v\r\n1,a\r\n");
        desk.write("in/x.csv", "id,v\n5,e\n");
        desk.write("in/y.csv", "id,v\n5,e\n");

        desk.load("in").failed("2 files failed", "copy.csv holds the same rows as " + first, "y.csv holds the same");
        desk.load("in", "onResend=skip").ok("Skipped in/copy.csv");
        desk.load("in").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1", "5");
    }

    @Test
    void aSkippedCopyThatGrowsIsNotTakenForANewFile() {
        desk.write("in/copy.csv", "id,v\n1,a\n");
        desk.load("in", "onResend=skip").ok();
        desk.write("in/copy.csv", "id,v\n1,a\n2,b\n");

        desk.load("in").failed("copy.csv begins with all the rows of " + first);

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aFileThatChangesWhileItIsReadLoadsNothingYet() {
        desk.write("in/b.csv", "id,v\n2,b\n");
        assertThatThrownBy(() ->
                        Interrupted.load(desk, Map.of(), "after read 1", () -> desk.write("in/b.csv", "id,v\n2,b\n3,")))
                .hasMessageContaining("b.csv changed while it was read");

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aDroppedTableStartsAfreshAndARenamedOneKeepsItsHistory() {
        desk.sql("DROP TABLE t");
        desk.load("in").ok("Loaded 1 file");
        desk.sql("ALTER TABLE t RENAME TO u");
        desk.write("in/b.csv", "id,v\n2,b\n");

        desk.withNewLedger().run("load", "in", "--table", "u").ok("Loaded 1 file");

        assertThat(desk.rows("SELECT id FROM u ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void aRenameCannotHideABatchThatHasLanded() {
        desk.write("in/b.csv", "id,v\n2,b\n");
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        desk.sql("ALTER TABLE t RENAME TO u");

        desk.run("load", "in", "--table", "u").failed("still staged under its old name, warehouse.main.t");
        desk.run("load", "in", "--table", "u").failed("old name");
        desk.sql("ALTER TABLE u RENAME TO t");
        desk.load("in").ok();

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void aRotatedLogLoadsEachRowOnce() throws IOException {
        Files.move(desk.write("in/a.csv", "id,v\n1,a\n2,b\n"), first.resolveSibling("a.1.csv"));
        desk.write("in/a.csv", "id,v\n3,c\n");

        desk.withNewLedger().load("in").failed("a.1.csv begins with all the rows of " + first, "onResend=append_new");
        desk.load("in", "onResend=append_new").ok("2 files, 2 rows");
        Files.move(first.resolveSibling("a.1.csv"), first.resolveSibling("a.2.csv"));
        Files.move(desk.write("in/a.csv", "id,v\n3,c\n4,d\n"), first.resolveSibling("a.1.csv"));
        desk.load("in", "onResend=append_new").ok("1 file, 1 row");
        desk.load("in").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void cumulativeExportsThatArriveTogetherLoadEachRowOnce() {
        desk.write("in/day1.csv", "id,v\r\n5,e");
        desk.write("in/day2.csv", "id,v\r\n5,e\r\n6,f");
        desk.write("in/day3.csv", "id,v\r\n5,e\r\n6,f\r\n7,g");

        desk.run("load", "in/day*", "--table", "t", "--dry-run").failed("day2.csv begins with", "day3.csv begins with");
        desk.load("in/day*", "onResend=append_new").ok("3 files, 3 rows");

        assertThat(desk.ids()).containsExactly("1", "5", "6", "7");
    }

    @Test
    void theDigestOfAFilesFirstLinesNeverChanges() {
        assertThat(desk.rows("SELECT head FROM lakeferry_history"))
                .containsExactly("98b391f2-fcdd-384e-b12b-0be0aeeade7b");
    }

    @Test
    void aCopyOfAnEarlierVersionIsKnownToo() {
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n");
        desk.load("in").ok();
        desk.write("in/backup.csv", "id,v\n1,a");

        desk.withNewLedger().load("in").failed("backup.csv holds the same rows");
    }

    @Test
    void aFileIsNotSkippedForATwinThatNeverLands() throws IOException {
        Path twin = desk.write("in/x.csv", "id,v\n5,e\n");
        desk.write("in/y.csv", "id,v\n5,e\n");
        Interrupted.load(desk, Map.of("onResend", "skip"), "before createIfAbsent 1", Interrupted.CRASH);
        Files.delete(twin);

        desk.load("in", "onResend=skip").ok();

        assertThat(desk.ids()).containsExactly("1", "5");
    }

    @Test
    void anOldBackupOfTheLedgerDoublesNothing() throws IOException {
        Path ledger = desk.directory().resolve(".lakeferry/ledger.db");
        Path backup = Files.copy(ledger, desk.directory().resolve("backup.db"));
        desk.write("in/b.csv", "id,v\n2,b\n");
        desk.load("in").ok();
        desk.write("in/c.csv", "id,v\n3,c\n");

        desk.with("LEDGER_URL", "jdbc:sqlite:" + backup).load("in").ok("Loaded 1 file");

        assertThat(desk.ids()).containsExactly("1", "2", "3");
    }

    @Test
    void aLostHistoryStopsTheLoadUntilItIsReset() {
        desk.sql("DROP TABLE lakeferry_history");

        desk.load("in").failed("no longer holds batches", "reset");
        assertThat(desk.ids()).containsExactly("1");

        desk.sql("TRUNCATE t");
        desk.run("reset", "t", "--yes").ok();
        desk.load("in").ok();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void historyFromANewerReleaseIsRefused() {
        desk.sql("UPDATE lakeferry_history SET format_version = 99");

        desk.withNewLedger().load("in").failed("A newer Lakeferry", "format 99");
    }
}
