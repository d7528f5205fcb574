package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the replace modes run, and when they leave the table alone. */
class ReplaceTest {
    private static final String MIRROR = "mode=replace";
    private static final String ON_NEW_DATA = "mode=replace_on_new_data";

    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("in/a.csv", "id\n1\n");
    }

    @Test
    void aMirrorRunsWheneverTheListingDiffersAndOnlyThen() throws IOException {
        desk.writeRoute("?" + MIRROR);
        desk.write("in/b.csv", "id\n2\n");
        desk.run("run", "--once").ok("feed: in/a.csv: 1 row", "feed: in/b.csv: 1 row");
        desk.write("in/b.csv", "id\n2\n");
        desk.withNewLedger().run("run", "--once").ok("Nothing new");

        Files.delete(desk.directory().resolve("in/a.csv"));
        desk.run("run", "--once").ok("Loaded 1 file");
        assertThat(desk.ids()).containsExactly("2");

        desk.write("in/a.csv", "id\n1\n");
        desk.run("run", "--once").ok("Loaded 2 files");
        desk.withNewLedger().run("run", "--once").ok("Nothing new");
        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void aMirrorOfNoFileOrOfABadOneLeavesTheTable() throws IOException {
        desk.writeRoute("?" + MIRROR);
        desk.run("run", "--once").ok();
        Files.delete(desk.directory().resolve("in/a.csv"));
        desk.run("run", "--once").failed("holds no file");

        desk.write("in/b.csv", "id,v\n2,b\n");
        desk.write("in/c.csv", "id\n3\n4,extra\n");
        desk.run("run", "--once").failed("c.csv", "left as it was");
        desk.write("in/d.csv", "id\n5\n");
        desk.run("run", "--once").failed("c.csv");
        assertThat(desk.rows("SELECT * EXCLUDE (_source_file, _batch_id, _loaded_at) FROM t"))
                .containsExactly("1");
        assertThat(desk.site().staged()).isEmpty();

        desk.run("skip", "in/c.csv").ok();
        desk.run("run", "--once").ok("Loaded 2 files");
        desk.run("run", "--once").ok("Nothing new");
        assertThat(desk.ids()).containsExactly("2", "5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n\n", "Service unavailable\n"})
    void whatIsNoHeaderEmptiesNothing(String content) {
        desk.load("in").ok();
        desk.write("in/a.csv", content);

        desk.load("in", MIRROR).failed("a.csv");
        desk.load("in", "onResend=replace").failed("a.csv");

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void maxShrinkForbidsLosingMoreThanItsShare() {
        desk.write("in/a.csv", "id\n1\n2\n3\n4\n");
        desk.load("in", MIRROR, "maxShrink=50%").ok();

        desk.write("in/a.csv", "id\n1\n");
        desk.load("in", MIRROR, "maxShrink=50%").failed("from 4 rows to 1 row", "maxShrink=50%");
        assertThat(desk.ids()).hasSize(4);
        assertThat(Blobs.scratchTables(desk)).isEmpty();

        desk.write("in/a.csv", "id\n1\n2\n");
        desk.load("in", MIRROR, "maxShrink=50%").ok();
        assertThat(desk.ids()).hasSize(2);
    }

    @Test
    void aMirrorWaitsWhileAFileIsBeingWritten() {
        desk.write("routes/feed.yaml", """
                - route:
                    id: feed
                    from:
                      uri: inbox:in?settle=1h
                      steps:
                        - to: lakeferry:t?mode=replace
                """);
        desk.sql("CREATE TABLE t AS SELECT 7::BIGINT AS id");

        desk.run("run", "--once").ok("Left for later");

        assertThat(desk.ids()).containsExactly("7");
    }

    @Test
    void aMirrorDoesNotGoBackToAListingThatARivalHasOvertaken() {
        desk.load("in", MIRROR).ok();
        desk.write("in/b.csv", "id\n2\n");

        assertThatThrownBy(() -> Interrupted.load(desk, Map.of("mode", "replace"), "before describe 1", () -> {
                    desk.write("in/c.csv", "id\n3\n");
                    desk.withNewLedger().load("in", MIRROR).ok();
                }))
                .hasMessageContaining("changed while it was read");

        assertThat(desk.ids()).containsExactly("1", "2", "3");
    }

    @Test
    void aRefusedSnapshotLeavesTheTable() {
        desk.sql("CREATE TABLE t (id BIGINT CHECK (id < 5))");
        desk.load("in", MIRROR).ok();
        desk.write("in/b.csv", "id\n9\n");

        desk.load("in", MIRROR).failed("left as it was", "CHECK");

        assertThat(desk.ids()).containsExactly("1");
        assertThat(Blobs.scratchTables(desk)).isEmpty();
    }

    @Test
    void rejectedRowsOfSeveralSetsOfColumnsNameTheirOwnFiles() {
        desk.write("in/a.csv", "id\n1\n8,extra\n");
        desk.write("in/b.csv", "id,v\n2,b\n9,too,many\n");

        assertThat(desk.load("in", MIRROR, "maxRejects=1").ok("2 rejected").err())
                .doesNotContain("lacks rejected");

        assertThat(desk.rows("SELECT parse_filename(source_file), record FROM t_rejects ORDER BY 1"))
                .containsExactly("a.csv|8,extra", "b.csv|9,too,many");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    void aNewTableTakesItsTypesFromAllSetsOfColumns(String maxRejects) {
        desk.write("in/a.csv", "id,code,at,n\n1,1.50,2026-01-02,7\n");
        desk.write("in/b.csv", "id,code,at,n,zip\n2,3,2026-01-03 04:05:06,,90210\n3,n/a,2026-01-04,,10001\n");
        desk.write("in/c.csv", "id,zip\n4,01234\n5,\n");

        desk.load("in", MIRROR, "maxRejects=" + maxRejects).ok("3 files, 5 rows", "code is text", "b.csv");

        assertThat(desk.rows("SELECT id, code, \"at\", typeof(n), zip FROM t ORDER BY id"))
                .containsExactly(
                        "1|1.50|2026-01-02T00:00:00Z|BIGINT|null",
                        "2|3|2026-01-03T04:05:06Z|BIGINT|90210",
                        "3|n/a|2026-01-04T00:00:00Z|BIGINT|10001",
                        "4|null|null|BIGINT|01234",
                        "5|null|null|BIGINT|null");
        assertThat(desk.site().staged()).isEmpty();
        assertThat(desk.run("status").ok().out()).doesNotContain("Stuck");
    }

    @ParameterizedTest
    @ValueSource(strings = {MIRROR, "mode=append"})
    void aFileMayLackOldColumnsBesideOneThatAnEarlierFileAdds(String mode) {
        desk.write("in/a.csv", "id,old\n1,a\n");
        desk.write("in/b.csv", "id,old,added\n2,b,x\n");
        desk.write("in/c.csv", "id,added\n3,y\n");

        desk.load("in", mode).ok("3 files");
    }

    @Test
    void aRowThatIsBadForAnotherReasonChangesNoType() {
        desk.write("mixed/a.csv", "id,flag\n1,Y\n2,N\n");
        desk.write("mixed/b.csv", "id,flag,more\n3,Y,x\n4,Y,x,too many\n");

        desk.load("mixed", MIRROR, "maxRejects=1").ok();

        assertThat(desk.rows("SELECT DISTINCT typeof(flag) FROM t")).containsExactly("BOOLEAN");
    }

    @Test
    void aDeclaredTypeRulesInEachSetOfColumns() {
        desk.write("in/b.csv", "id,v\nx,b\n");

        desk.load("in", MIRROR, "types=id:int").failed("b.csv", "left as it was");
    }

    @Test
    void aParquetColumnBecomesTextForTheValuesOfALaterFile() {
        ParquetFiles.write(desk, "mixed/a.parquet", "SELECT 7 AS id");
        desk.write("mixed/b.csv", "id\nx\n");

        desk.load("mixed", MIRROR).ok();

        assertThat(desk.ids()).containsExactly("7", "x");
    }

    @Test
    void onlyNewFilesWithRowsReplaceOnNewData() {
        desk.load("in", ON_NEW_DATA).ok();
        desk.write("in/b.csv", "id\n");
        desk.load("in", ON_NEW_DATA).ok("Nothing new");
        assertThat(desk.ids()).containsExactly("1");

        desk.write("in/c.csv", "id\n3\n");
        desk.write("in/d.csv", "id\n4\n");
        desk.load("in", ON_NEW_DATA).ok();
        desk.withNewLedger().load("in", ON_NEW_DATA).ok("Nothing new");
        assertThat(desk.ids()).containsExactly("3", "4");

        desk.write("in/c.csv", "id\n3\n5\n");
        desk.load("in", ON_NEW_DATA).ok();
        assertThat(desk.ids()).containsExactly("3", "5");
    }

    @ParameterizedTest
    @ValueSource(strings = {MIRROR, ON_NEW_DATA})
    void aReplacingLoadHasItsTableToItself(String mode) {
        desk.writeRoute("?" + mode);
        desk.write("other.csv", "id\n2\n");
        desk.run("run", "--once").ok();

        desk.load("other.csv").failed("The load feed replaces", "reset t");
        desk.load("other.csv", mode).failed("would wipe rows of the load feed");
        assertThat(desk.ids()).containsExactly("1");

        desk.write("in/b.csv", "id\n3\n");
        desk.load("in", mode).ok();
        desk.load("other.csv", mode).ok();
        assertThat(desk.ids()).containsExactly("2");
    }

    @Test
    void aFileThatWasSavedWithoutALineEndIsCorrectedWhenItsLastValueGrows() {
        desk.write("in/a.csv", "id\n1\n2");
        desk.load("in").ok();

        desk.write("in/a.csv", "id\n1\n25\n");
        desk.load("in", "onResend=replace").ok("2 rows");
        desk.write("in/a.csv", "id\n1\n25\n3\n");
        desk.write("in/b.csv", "id\n4\n");
        desk.load("in", "onResend=replace").ok("2 files, 2 rows");

        assertThat(desk.ids()).containsExactly("1", "3", "4", "25");
    }

    @Test
    void theUnchangedPartOfADeliveryThatComesAgainStaysInTheTable() {
        desk.write("in/b.csv", "id\n2\n");
        desk.load("in", ON_NEW_DATA).ok();
        desk.write("in/a.csv", "id\n1\n");
        desk.write("in/b.csv", "id\n3\n");

        desk.load("in", ON_NEW_DATA).ok("2 files");
        assertThat(desk.ids()).containsExactly("1", "3");

        desk.write("in/a.csv", "id\n1\n");
        desk.write("in/c.csv", "id\n4\n");
        desk.load("in", ON_NEW_DATA).ok("1 file");
        assertThat(desk.ids()).containsExactly("4");
    }

    @Test
    void aCorrectionNeedsATableThatNamesItsFiles() {
        desk.sql("CREATE TABLE t (id BIGINT)");
        desk.load("in").ok();
        desk.write("in/a.csv", "id\n2\n");

        desk.load("in").failed("onResend=replace");
        desk.load("in", "onResend=replace").failed("no column _source_file");

        assertThat(desk.ids()).containsExactly("1");
    }
}
