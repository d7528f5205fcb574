package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.lakeferry.testing.DeltaFolder;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.SharingServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a load from a shared table could lose rows or go stale without a word. */
class SharedTableGuardsTest {
    private static final String SOURCE = "delta-sharing:s.d.orders?profile=config.share";

    private final SharingServer server = new SharingServer();
    private Desk desk;
    private DeltaFolder orders;

    @BeforeEach
    void share(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        server.profile(directory.resolve("config.share"));
        orders = DeltaFolder.create(directory.resolve("provider"), "id integer").append("VALUES (1)");
        server.share("s.d.orders", orders.path());
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aSnapshotThatMayHaveLandedIsNoGroundForChanges() {
        desk.load(SOURCE).ok();
        orders.overwrite("VALUES (2)");
        Interrupted.load(desk, SOURCE, Map.of("mode", "replace"), "after transfer 1", Interrupted.CRASH);
        desk.sql("DROP TABLE " + Blobs.scratchTables(desk).get(0));
        orders.overwrite("VALUES (1)");

        desk.load(SOURCE).ok();

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aColumnThatGoesAfterAnAbandonedBatchStartsANewTable() {
        orders.recreate("id integer, v string").append("VALUES (1, 'a')");
        desk.load(SOURCE).ok();
        orders.append("VALUES (2, 'b')");
        Interrupted.load(desk, SOURCE, Map.of(), "before transfer 1", Interrupted.CRASH);
        desk.sql("DROP TABLE " + Blobs.scratchTables(desk).get(0));
        orders.changeSchema("id integer");

        desk.load(SOURCE).failed("column v is gone", "t__v2");

        assertThat(desk.rows("SELECT id, v FROM t")).containsExactly("1|a");
    }

    @Test
    void aNewLedgerLearnsOfAWithdrawnTable() {
        server.share("s.d.stays", orders.path());
        String[] load = {"load", "delta-sharing:s.d?profile=config.share", "--table", "main.*"};
        desk.run(load).ok();
        server.withdraw("s.d.orders");
        Desk fresh = desk.withNewLedger();

        fresh.run(load).failed("s.d.orders is no longer shared", "main.orders keeps its rows");

        fresh.run("skip", "delta-sharing:s.d.orders").ok();
        fresh.run(load).ok("Nothing new");
    }

    @Test
    void aShareNamesItsMissingSchemaOnceAndEndsWithATotal() {
        server.share("s.d.second", orders.path());
        String source = "delta-sharing:s.d?profile=config.share";

        assertThat(desk.run("load", source, "--table", "sh.*").failed().text())
                .containsOnlyOnce("The schema warehouse.sh does not exist");

        assertThat(desk.run("load", source, "--table", "sh.*", "--set", "createSchema=true")
                        .ok()
                        .out()
                        .lines())
                .last(STRING)
                .startsWith("Loaded 2 tables, 2 rows")
                .contains("into sh.*");
    }

    @Test
    void patternsThatLeaveNoTableAreAnError() {
        desk.run("load", "delta-sharing:s.d?profile=config.share&include=order", "--table", "main.*")
                .failed("leave no table", "d.orders");
    }

    @Test
    void appendedRowsAreOverwrittenOnlyUnderAnExplicitMode() {
        desk.sql("CREATE TABLE t AS SELECT 7 AS id, 'mine' AS _source_file");
        desk.load(SOURCE, "mode=append").ok();

        desk.load(SOURCE).failed("mode=replace");
        assertThat(desk.ids()).containsExactly("1", "7");

        desk.load(SOURCE, "mode=replace_on_new_data").ok();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aMirrorDoesNotWipeAFileThatWasLoadedBesideIt() {
        desk.load(SOURCE).ok();
        desk.load(desk.write("more.csv", "id\n7\n").toString()).ok();
        orders.append("VALUES (2)");

        desk.load(SOURCE).failed("mode=replace");

        assertThat(desk.ids()).containsExactly("1", "7");
    }

    @Test
    void anAppendKeepsItsRowsAfterAReset() {
        desk.load(SOURCE, "mode=append").ok();
        orders.overwrite("VALUES (2)");
        desk.runTyping("yes\n", "reset", "t").ok();

        desk.load(SOURCE, "mode=append").ok();

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void rowsStayWithTheNewTableWhenTheOldWouldFitAgainOrIsDropped() {
        desk.load(SOURCE).ok();
        orders.changeSchema("id string").overwrite("VALUES ('x')");
        desk.load(SOURCE).failed("t__v2");

        desk.sql("DROP TABLE t");
        orders.append("VALUES ('y')");
        desk.load(SOURCE).failed("t__v2");
        assertThat(desk.rows("SELECT id FROM t__v2 ORDER BY id")).containsExactly("x", "y");

        desk.sql("DROP TABLE t__v2");
        desk.load(SOURCE).ok();
        orders.changeSchema("id string, w date");
        desk.load(SOURCE, "schemaChange=newTable").failed("t__v2");
        orders.append("VALUES ('z', NULL)");
        desk.load(SOURCE).failed("t__v2");
        assertThat(desk.ids()).containsExactly("x", "y");
        assertThat(desk.rows("SELECT count(*) FROM t__v2")).containsExactly("3");
    }

    @Test
    void refusesAColumnThatIsNamedLikeOneOfAScratchTable() {
        orders.recreate("id integer, _Lakeferry_copies long").append("VALUES (1, 3)");

        desk.load(SOURCE).failed("_Lakeferry_copies", "view");
    }

    @Test
    void aTypeThatLakeferryDoesNotKnowIsNotTrustedToHoldTheValues() {
        orders.recreate("at timestamp_ntz").append("VALUES ('2026-03-01 10:00:00.75')");
        desk.sql("CREATE TABLE t (\"at\" TIMESTAMP_S)");

        desk.load(SOURCE).failed("does not fit");
    }
}
