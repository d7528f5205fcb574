package io.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    private Desk desk;

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("in/a.csv", "id,v\n1,a\n");
    }

    private JsonNode load() {
        return desk.status().get("loads").get(0);
    }

    @Test
    void resultsGoToStandardOutputAndTheRestToStandardError() {
        desk.write("in/b.csv", "id,v\n2\n");

        Outcome outcome = desk.load("in").failed();

        assertThat(outcome.out())
                .matches("Loaded 1 file, 1 row, 9 bytes in \\d+\\.\\d s into warehouse.main.t on .*\n");
        assertThat(outcome.err())
                .contains("Created table", "Error: in/b.csv, line 2")
                .doesNotContain("\r");
    }

    @Test
    void aTerminalGetsAProgressBarThatIsWipedAgain() {
        String shown = desk.runTyping("", "load", "in", "--table", "t").ok().err();

        assertThat(shown)
                .contains("Reading [########################] 100% of 9 bytes")
                .endsWith("\r");
    }

    @Test
    void wrongUsageNamesTheNearestRightWord() {
        desk.run("lod").misused("Did you mean", "load");
        desk.run("load", "in").misused("--table");
        desk.load("in", "delimeter=;").misused("delimeter", "Did you mean delimiter?");
        desk.load("in", "createTable=maybe").misused("createTable=maybe", "true, false");
        desk.run("load", "in", "--table", "a b").misused("not a table name");
        desk.run("load", "in", "--table", "lakeferry_history").misused("own record");
        desk.run().ok("Usage: lakeferry");

        assertThat(desk.directory().resolve(".lakeferry")).doesNotExist();
    }

    @Test
    void anEmptyFolderIsFineAndAMissingOneIsNot() throws IOException {
        Files.createDirectory(desk.directory().resolve("empty"));

        desk.load("empty").ok("Nothing new");
        desk.load("typo").failed("Cannot list typo", "no such file or folder");
    }

    @Test
    void halfAConfigurationNamesEveryMissingKey() {
        assertThat(desk.with("WAREHOUSE_REQUIRED", "true")
                        .load("in")
                        .misused("stage.account", "warehouse.url")
                        .text())
                .doesNotContain("embedded");
        desk.with("WAREHOUSE_TOKEN", "").load("in").misused("warehouse.token", "To use the embedded warehouse");
        desk.write("application.properties", "stage.account=acme\n");
        desk.load("in").misused("stage.container", "stage.key", "warehouse.url", "warehouse.token");
        desk.write("application.properties", "warehouse.uri=jdbc:databricks://x\n");
        desk.load("in").misused("Did you mean warehouse.url?");
    }

    @Test
    void aDryRunShowsFilesColumnsBadRowsAndSqlAndChangesNothing() {
        desk.write("in/b.csv", "id,v\n2\n3,c\n4,d,e\n");
        desk.write("in/c.csv", "ID,V\n5,e\n");

        desk.run("load", "in", "--table", "t", "--dry-run")
                .failed("would be created", "in/c.csv: 9 bytes, 1 row", "BIGINT", "b.csv, line 2", "b.csv, line 4")
                .failed("INSERT INTO", "would load 2 files, 2 rows");
        assertThat(desk.directory().resolve(".lakeferry")).doesNotExist();

        desk.load("in/a.csv").ok();
        desk.run("load", "in/a.csv", "in/c.csv", "--table", "t", "--dry-run").ok("would load 1 file");
        assertThat(desk.ids()).containsExactly("1");
        assertThat(desk.status().get("runs")).hasSize(1);
    }

    @Test
    void sqlPrintsExactJsonAndReadableTables() {
        String query =
                "SELECT 12345678901234567890.10 AS n, 'a\"' || chr(27) AS s, NULL AS z, [1, 2] AS l, {'k': true} AS m,"
                        + " DATE '2026-01-02' AS d, TIMESTAMPTZ '2026-01-02 03:00:00+01' AS t, 1 AS n";

        assertThat(desk.run("sql", "--json", query).ok().out())
                .isEqualTo(
                        "{\"n\":12345678901234567890.10,\"s\":\"a\\\"\\u001B\",\"z\":null,\"l\":[1,2],\"m\":{\"k\":true},"
                                + "\"d\":\"2026-01-02\",\"t\":\"2026-01-02T02:00:00Z\",\"n_8\":1}\n");
        assertThat(desk.run("sql", "SELECT 1 AS one, 'x' || chr(27) AS text")
                        .ok()
                        .out())
                .isEqualTo("one  text\n1    x?\n");
        desk.run("sql", "SELECT TIMESTAMP '1582-10-10 12:00:00'").ok("1582-10-10T12:00:00");
        desk.run("sql", "SELECT [{'at': TIMESTAMP '1582-10-10 12:00:00'}] AS v").ok("1582-10-10");
        desk.run("sql", "SELECT [TIMESTAMP '0001-01-01 12:00:00']").ok("[\"0001-01-01T12:00:00\"]");
        desk.run("sql", "SELECT * FROM nope").failed("nope does not exist");
    }

    @Test
    void aRouteHoldsAFailedFileBackUntilRetry() {
        desk.sql("CREATE TABLE t (id TINYINT, v VARCHAR)");
        desk.write("in/b.csv", "id,v\n300,b\n");
        desk.writeRoute("");

        desk.run("run", "--once").failed("feed: in/b.csv, line 2");
        desk.run("status").ok("files-failed", "Stuck in feed", "b.csv, line 2");
        desk.sql("ALTER TABLE t ALTER id TYPE INT");
        desk.run("run", "--once").failed("b.csv, line 2");
        assertThat(desk.status().get("runs")).hasSize(1);

        desk.run("retry", "fed").misused("Did you mean feed?");
        desk.run("retry", "feed").ok("Loaded 1 file");
        desk.run("retry").ok("Nothing has failed");
        assertThat(desk.ids()).containsExactly("1", "300");
        assertThat(load().get("state").asText()).isEqualTo("ok");
    }

    @Test
    void aRouteTriesAFailedFileAgainWhenItsOptionsChange() {
        desk.write("in/b.csv", "id,v\n1,a\n");
        desk.writeRoute("");
        desk.run("run", "--once").failed("onResend");

        desk.writeRoute("?onResend=append");

        desk.run("run", "--once").ok("Loaded 1 file");
    }

    @Test
    void retryRepeatsALoadByHandWithItsOptions() {
        desk.run("load", "in", "--table", "s.t", "--set", "types=text").failed("createSchema");
        desk.run("status").ok("s.t failed: The schema");
        desk.sql("CREATE SCHEMA s");

        desk.run("retry").ok("Loaded 1 file", "id STRING");
    }

    @Test
    void skipPassesOverAFileUntilItsContentChanges() throws IOException {
        Path bad = desk.write("in/b.csv", "id,v\n2\n");
        desk.load("in").failed();

        desk.run("skip", "a.csv").misused("No stuck file");
        desk.run("skip", "b.csv").ok("will pass over " + bad);
        assertThat(load().get("state").asText()).isEqualTo("ok");
        assertThat(load().at("/skipped/0/file").asText()).isEqualTo(bad.toString());
        Files.setLastModifiedTime(bad, FileTime.fromMillis(0));
        desk.load("in").ok("Nothing new");

        desk.run("skip", "--undo", "in/b.csv").ok();
        desk.load("in").failed("b.csv, line 2");
        desk.run("skip", "b.csv").ok();
        desk.write("in/b.csv", "id,v\n2,b\n");
        desk.load("in").ok("Loaded 1 file");
        assertThat(load().get("skipped")).isEmpty();
    }

    @Test
    void aStuckFileThatIsRemovedIsNoLongerReported() throws IOException {
        Path bad = desk.write("in/b.csv", "id,v\n2\n");
        desk.writeRoute("");
        desk.run("run", "--once").failed();
        Files.delete(bad);

        desk.run("run", "--once").ok();

        assertThat(load().get("stuck")).isEmpty();
    }

    @Test
    void resetSaysWhatWouldLoadTwiceAndEveryLedgerFollowsIt() {
        Desk other = desk.withNewLedger();
        desk.load("in").ok();
        other.load("in").ok("Nothing new");

        desk.run("reset", "t").misused("holds 1 row", "a.csv", "would then load twice", "--yes");
        desk.runTyping("no\n", "reset", "t").misused("Nothing was reset");
        desk.run("reset", "nope", "--yes").misused("no table");
        desk.load("in").ok("Nothing new");

        desk.sql("TRUNCATE t");
        assertThat(desk.runTyping("y\n", "reset", "t").ok().text()).doesNotContain("twice");
        other.load("in").ok("Loaded 1 file");
        desk.load("in").ok("Nothing new");
        assertThat(desk.ids()).containsExactly("1");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void resetOfARouteLeavesTheTablesOtherFilesKnown() {
        desk.writeRoute("");
        desk.run("run", "--once").ok();
        desk.write("b.csv", "id,v\n2,b\n");
        desk.load("b.csv").ok();

        desk.run("reset", "feed", "--yes").ok("would forget 1 file");

        desk.load("b.csv").ok("Nothing new");
        desk.run("run", "--once").ok("Loaded 1 file");
    }

    @Test
    void checkTestsEachRouteAndLeavesNothingBehind() {
        desk.writeRoute("");
        desk.run("check").ok("in holds 1 file", "t does not exist yet", "read a staged probe", "Ready to load");
        assertThat(desk.rows("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"))
                .isEmpty();
        assertThat(desk.site().staged()).isEmpty();

        desk.writeRoute("?createTable=false");
        desk.run("check", "--table", "nope.t").failed("createTable=false", "nope does not exist", "2 checks failed");
    }

    @Test
    void statusOfANewFolderCreatesNothing() {
        desk.run("status").ok("No load has run");

        assertThat(desk.directory().resolve(".lakeferry")).doesNotExist();
    }

    @Test
    void aDamagedLedgerSaysWhatToDo() {
        desk.write(".lakeferry/ledger.db", "not a database, but long enough to be looked at as one".repeat(100));

        desk.load("in").failed("Cannot use the ledger", "Delete it");
    }
}
