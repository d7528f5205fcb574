package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How files become batches, and how a bad one fails alone. */
class BatchesTest {
    private Desk desk;

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = Desk.embedded(directory);
    }

    @Test
    void aBadFileFailsAloneAndLoadsOnceMended() {
        desk.write("in/a.csv", "id,v\n1,a\n");
        desk.write("in/b.csv", "id,v\n2,b\n3,c,extra\n");
        desk.write("in/c.csv", "id,v\n4,d\n");

        desk.load("in").failed("Loaded 2 files", "b.csv, line 3");
        assertThat(desk.ids()).containsExactly("1", "4");

        desk.write("in/b.csv", "id,v\n2,b\n3,c\n");
        desk.load("in").ok();
        assertThat(desk.ids()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aBigFileThatFailsAtItsEndLeavesNoRowAndNoPart() {
        String rows = IntStream.range(0, 400_000)
                .mapToObj(i -> i + "," + "x".repeat(100) + "\n")
                .collect(Collectors.joining());
        desk.write("in/big.csv", "id,v\n" + rows + "oops\n");
        desk.write("in/small.csv", "id,v\n-1,a\n");

        desk.load("in").failed("big.csv, line 400002");

        assertThat(desk.ids()).containsExactly("-1");
        assertThat(desk.site().staged()).isEmpty();
        assertThat(desk.directory().resolve(".lakeferry/spool")).isEmptyDirectory();
    }

    @Test
    void aFileThatBreaksAConstraintIsFoundByHalving() {
        desk.sql("CREATE TABLE t (id BIGINT CHECK (id <> 5), v VARCHAR)");
        IntStream.range(0, 8).forEach(i -> desk.write("in/" + i + ".csv", "id,v\n" + i + ",a\n"));

        desk.load("in").failed("Loaded 7 files", "5.csv was refused", "CHECK constraint");

        assertThat(desk.ids()).containsExactly("0", "1", "2", "3", "4", "6", "7");
        assertThat(desk.rows("SELECT count(DISTINCT batch) FROM lakeferry_history WHERE outcome = 'abandoned'"))
                .containsExactly("4");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void columnsMatchByNameAndMissingOnesGetTheirDefault() {
        desk.sql("CREATE TABLE t (id BIGINT, \"Full Name\" VARCHAR DEFAULT 'nobody', amount DECIMAL(9,2))");
        desk.write("in/a.csv", "Amount,ID,full name\n1.50,1,007\n");
        desk.write("in/b.csv", "id,amount\n2,3\n");
        desk.write("in/c.csv", "id,FULL_NAME,amount\n3,,\n");

        desk.load("in").ok("b.csv", "Full Name");

        assertThat(desk.rows("SELECT * FROM t ORDER BY id"))
                .containsExactly("1|007|1.50", "2|nobody|3.00", "3|null|null");
        assertThat(desk.rows("SELECT max(batch) FROM lakeferry_history")).containsExactly("2");
    }

    @Test
    void aNewTablesTypesComeFromAllFiles() {
        desk.write("in/a.csv", "id,code,amount\n1,12,5\n");
        desk.write("in/b.csv", "id,code,amount\n2,012,2.125\n");

        desk.load("in").ok();

        assertThat(desk.rows("SELECT code, amount FROM t ORDER BY id")).containsExactly("12|5.000", "012|2.125");
    }

    @Test
    void filesWithoutRowsCreateNoTable() {
        desk.write("in/a.csv", "id,v\n");
        desk.write("in/b.csv", "");

        desk.load("in").ok("a.csv has no rows", "Nothing new");

        assertThat(desk.rows("SELECT 1 FROM duckdb_tables() WHERE table_name = 't'"))
                .isEmpty();
        desk.write("in/a.csv", "id,v\n1,a\n");
        desk.load("in").ok("Loaded 1 file");
    }

    @Test
    void createsATableOrSchemaOnlyWhereAllowed() {
        desk.write("a.csv", "id\n1\n");

        desk.load("a.csv", "createTable=false").failed("warehouse.main.t does not exist", "createTable=false");
        desk.run("load", "a.csv", "--table", "sales.t").failed("warehouse.sales does not exist", "createSchema=true");
        desk.run("load", "a.csv", "--table", "Prod.Sales.T", "--set", "createSchema=true")
                .ok("Created schema warehouse.prod_sales");

        assertThat(desk.rows("SELECT id FROM prod_sales.t")).containsExactly("1");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void keepsHistoryAndRejectsInTheWorkSchema() {
        desk.sql("CREATE SCHEMA work");
        desk.write("a.csv", "id,v\n1,a\n2\n");

        desk.with("WAREHOUSE_WORK_SCHEMA", "work").load("a.csv", "maxRejects=1").ok("1 row (1 rejected)", "line 3");

        assertThat(desk.rows("SELECT table_name, rows_loaded, rows_rejected, outcome FROM work.lakeferry_history"))
                .containsExactly("warehouse.main.t|1|1|loaded");
        assertThat(desk.rows("SELECT line FROM work.t_rejects")).containsExactly("3");
    }

    @Test
    void keepsTheBlobsOnRequestAndLoadsThemNoSecondTime() {
        Desk keeping = desk.with("STAGE_KEEP", "true");
        desk.write("in/a.csv", "id\n1\n");
        keeping.load("in").ok();
        desk.write("in/b.csv", "id\n2\n");
        keeping.withNewLedger().load("in").ok();

        assertThat(desk.ids()).containsExactly("1", "2");
        assertThat(desk.site().staged()).hasSize(4);
    }

    @Test
    void originalFilesLoadOnceUnderTheUsersOptions() {
        String[] classic = {"stageAs=original", "formatOptions.header=true", "formatOptions.inferSchema=true"};
        Path file = desk.write("in/a.csv", "id,v\n1,\"say \"\"a\"\"\"\n");
        desk.load("in", classic).ok("Loaded 1 file, 1 row");
        desk.write("in/b.csv", "id,v\n2.5,b\n");
        desk.write("in/c.csv", "id,v\n3,c\n");

        desk.withNewLedger().load("in", classic).failed("b.csv was refused", "DOUBLE");

        assertThat(desk.rows("SELECT id, v, _source_file FROM t ORDER BY id"))
                .containsExactly("1|say \"a\"|" + file, "3|c|" + file.resolveSibling("c.csv"));
    }

    @Test
    void anOptionThatTheWarehouseCannotTakeSealsNothing() {
        desk.write("a.csv", "id\n1\n");

        desk.load("a.csv", "stageAs=original", "formatOptions.haeder=true").misused("haeder");

        assertThat(desk.site().staged()).isEmpty();
        desk.load("a.csv").ok("Created table");
    }

    @Test
    void anotherOwnersNamesAreLeftToThem() {
        desk.sql("CREATE TABLE t (id BIGINT, _batch_id BIGINT)");
        desk.sql("CREATE TABLE t_rejects (mine INT)");
        desk.write("a.csv", "id\n1\nx\n");

        desk.load("a.csv", "maxRejects=1").failed("t_rejects is where rejected rows go");
        assertThat(desk.ids()).isEmpty();

        desk.sql("DROP TABLE t_rejects");
        desk.load("a.csv", "maxRejects=1").ok();
        assertThat(desk.rows("SELECT * FROM t")).containsExactly("1|null");
    }

    @Test
    void filesThatFailedBeforeDoNotShareABatchWithNewOnes() {
        desk.sql("CREATE TABLE t (id BIGINT CHECK (id > 0))");
        desk.write("in/a.csv", "id\n0\n");
        desk.load("in").failed();
        desk.write("in/b.csv", "id\n1\n");

        desk.load("in").failed("Loaded 1 file");

        assertThat(desk.rows("SELECT outcome FROM lakeferry_history ORDER BY batch"))
                .containsExactly("abandoned", "loaded", "abandoned");
    }

    @Test
    void refusesOptionsThatWouldBeIgnoredOrDoubleRows() {
        desk.load("in", "formatOptions.header=true").misused("only with stageAs=original");
        desk.load("in", "stageAs=original", "delimiter=;").misused("delimiter has no effect");
        desk.load("in", "stageAs=original", "copyOptions.FORCE=true").misused("force", "reset");
    }

    @Test
    void aFilesNameStaysText() {
        Path file = desk.write("in/o'); DROP TABLE t; -- ${body} {{x}} ?.csv", "id\n1\n");

        desk.load("in").ok();

        assertThat(desk.rows("SELECT _source_file FROM t")).containsExactly(file.toString());
    }
}
