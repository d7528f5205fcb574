package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A crash, or a rival, at each step of the order: every row arrives once, and no blob is left. */
abstract class CrashContract extends DeskContract {
    static Stream<Arguments> steps() {
        return Stream.of(
                        "before upload 1",
                        "before createIfAbsent 1",
                        "after createIfAbsent 1",
                        "after copy 1",
                        "after copy 2",
                        "before list 1",
                        "before delete 2")
                .flatMap(point -> Stream.of(Arguments.of(point, true), Arguments.of(point, false)));
    }

    @ParameterizedTest(name = "{0}, ledger kept: {1}")
    @MethodSource("steps")
    void survivesACrash(String point, boolean ledgerKept) {
        Interrupted.load(desk, Map.of(), point, Interrupted.CRASH);
        desk.write("in/b.csv", "id,v\n3,c\n");

        (ledgerKept ? desk : desk.withNewLedger()).load("in").ok();

        assertEachRowOnce("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"before createIfAbsent 1", "after createIfAbsent 1", "before copy 1", "after copy 1"})
    void survivesARivalThatDoesTheWholeLoadMeanwhile(String point) {
        Interrupted.load(desk, Map.of(), point, () -> {
            desk.write("in/b.csv", "id,v\n3,c\n");
            desk.withNewLedger().load("in").ok();
        });

        assertEachRowOnce("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"after copy 1", "after copy 2"})
    void keepsRejectedRowsOnce(String point) {
        desk.write("in/a.csv", "id,v\n1,a\n9,too,many\n2,b\n");
        Interrupted.load(desk, Map.of("maxRejects", "1"), point, Interrupted.CRASH);

        desk.withNewLedger().load("in", "maxRejects=1").ok();

        assertEachRowOnce("1", "2");
        assertThat(desk.rows("SELECT source_file, line, record FROM $t_rejects"))
                .containsExactly(desk.directory().resolve("in/a.csv") + "|3|9,too,many");
    }

    @ParameterizedTest
    @ValueSource(strings = {"after createIfAbsent 1", "after copy 1"})
    void survivesTheLossOfASealedBatchsParts(String point) {
        Interrupted.load(desk, Map.of(), point, Interrupted.CRASH);
        Blobs.deleteParts(desk);

        desk.load("in").ok();

        assertEachRowOnce("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"after copy 1", "after createIfAbsent 1", "after transfer 1"})
    void aMergeSurvivesACrash(String point) {
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n2,c\n");
        Interrupted.load(desk, Map.of("mode", "merge", "key", "id"), point, Interrupted.CRASH);
        desk.write("in/b.csv", "id,v\n1,d\n");

        desk.withNewLedger().load("in", "mode=merge", "key=id").ok();

        assertThat(desk.rows("SELECT id, v FROM $t ORDER BY id")).containsExactly("1|d", "2|c");
        assertNothingLeft();
    }

    @Test
    void aReplaceThatRunsLateFindsItsScratchTableGone() {
        desk.write("in/a.csv", "id,v\n1,old\n");

        Interrupted.load(desk, Map.of("mode", "replace"), "before transfer 1", () -> {
            desk.write("in/a.csv", "id,v\n1,new\n");
            desk.withNewLedger().load("in", "mode=replace").ok("Finishing batch 1");
        });

        assertThat(desk.rows("SELECT id, v FROM $t ORDER BY id")).containsExactly("1|new");
        assertNothingLeft();
    }

    private void assertEachRowOnce(String... ids) {
        assertThat(desk.ids()).containsExactly(ids);
        assertThat(desk.site().staged()).isEmpty();
    }

    private void assertNothingLeft() {
        assertThat(desk.site().staged()).isEmpty();
        assertThat(Blobs.scratchTables(desk)).isEmpty();
    }
}
