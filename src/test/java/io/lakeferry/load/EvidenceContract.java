package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run must tell from the warehouse what has landed: after a rival, without batch ids, or in a table made anew. */
abstract class EvidenceContract extends DeskContract {
    @AfterEach
    void noBlobIsLeft() {
        assertThat(desk.site().staged()).isEmpty();
    }

    /** The rival has cleaned up before our parts and manifest exist, so only the check after sealing can notice it. */
    @Test
    void doesNotCopyABatchWhoseNumberARivalHasFinished() {
        desk.load("in").ok();
        desk.write("in/b.csv", "id,v\n3,c\n");

        Interrupted.load(
                desk,
                Map.of(),
                "after read 1",
                () -> desk.withNewLedger().load("in").ok("Loaded 1 file"));

        assertThat(desk.ids()).containsExactly("1", "2", "3");
    }

    @Test
    void recognisesItsOwnCommitInATableWithoutBatchIds() {
        desk.sql("CREATE TABLE $t (id BIGINT, v STRING)");
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);

        desk.withNewLedger().load("in").ok();

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void abandonsABatchWhoseTableWasDroppedMeanwhile() {
        Interrupted.load(desk, Map.of(), "after createIfAbsent 1", () -> {
            desk.sql("DROP TABLE $t");
            desk.sql("CREATE TABLE $t (v STRING, id INT)");
        });
        desk.withNewLedger().load("in").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void anAbandonedBatchTakesItsRejectedRowsBack() {
        desk.write("in/a.csv", "id,v\n1,a\n9,too,many\n");
        Interrupted.load(desk, Map.of("maxRejects", "1"), "after copy 2", Interrupted.CRASH);
        desk.sql("DROP TABLE $t");

        desk.load("in", "maxRejects=1").ok("Loaded 1 file");

        assertThat(desk.rows("SELECT record FROM $t_rejects")).containsExactly("9,too,many");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextRunTakesThemBackAfterACrash(boolean keepStaged) {
        desk.write("in/a.csv", "id,v\n1,a\n9,too,many\n");
        Interrupted.load(desk, Map.of("maxRejects", "1"), "after copy 2", Interrupted.CRASH);
        desk.sql("DROP TABLE $t");
        // The only copy of this run records the batch as abandoned.
        Interrupted.load(desk, Map.of("maxRejects", "1"), "after copy 1", Interrupted.CRASH);

        desk.with("STAGE_KEEP", String.valueOf(keepStaged))
                .load("in", "maxRejects=1")
                .ok("Loaded 1 file");

        assertThat(desk.rows("SELECT record FROM $t_rejects")).containsExactly("9,too,many");
        desk.load("in", "maxRejects=1").ok("Nothing new");
    }

    @Test
    void creditsABatchToTheTableThatWasCreatedAgainJustBeforeItsCopy() {
        Interrupted.load(desk, Map.of(), "before copy 1", () -> {
            desk.sql("DROP TABLE $t");
            desk.sql("CREATE TABLE $t (id BIGINT, v STRING, _source_file STRING, _batch_id STRING, _loaded_at "
                    + (desk.site().container() == null ? "TIMESTAMPTZ)" : "TIMESTAMP)"));
        });
        desk.withNewLedger().load("in").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void goesOnAfterBatchesWereDeletedFromHistory() {
        desk.load("in").ok();
        desk.sql("DELETE FROM lakeferry_history WHERE table_name LIKE '%.$t'");
        desk.load("in").failed("no longer holds batches");
        desk.sql("DELETE FROM $t");

        desk.run("reset", desk.table(), "--yes").ok();
        desk.load("in").ok("Loaded 1 file");
        desk.load("in").ok("Nothing new");

        assertThat(desk.ids()).containsExactly("1", "2");
    }
}
