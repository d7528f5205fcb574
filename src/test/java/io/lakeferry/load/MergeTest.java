package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The order in which files merge, and what a bad one does to it. */
class MergeTest {
    private static final String ROWS = "SELECT id, v FROM t ORDER BY id";
    private static final String[] MERGE = {"mode=merge", "key=id"};

    private Desk desk;
    private int minute;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
    }

    private void write(String name, String content) {
        assertThat(desk.write(name, content).toFile().setLastModified(1_700_000_000_000L + ++minute * 60_000L))
                .isTrue();
    }

    @Test
    void aBadFileHoldsLaterOnesBackAndKeepsItsPlaceOnceMended() {
        desk.writeRoute("?mode=merge&key=id");
        write("in/1.csv", "id,v\n1,a\n");
        write("in/2.csv", "id,v\n1,b\n,b\n");
        write("in/3.csv", "id,v\n1,c\n");
        desk.run("run", "--once").failed("2.csv, line 3", "holds back 1 later file");
        write("in/4.csv", "id,v\n4,d\n");
        desk.run("run", "--once").failed("holds back 2 later files");
        assertThat(desk.rows(ROWS)).containsExactly("1|a");

        write("in/2.csv", "id,v\n1,b\n2,b\n");
        desk.run("run", "--once").ok("Loaded 3 files");

        assertThat(desk.rows(ROWS)).containsExactly("1|c", "2|b", "4|d");
    }

    /** The embedded warehouse deletes and inserts so many rows, where it would update fewer. */
    @Test
    void aLargeMergeFollowsTheSameRules() {
        String[] options = {"mode=merge", "key=id", "orderBy=n", "deleteWhen=v=gone"};
        write("in/1.csv", "id,n,v\n1,5,old\n2,9,newer\n3,5,old\n4,5,twice\n5,5,untouched\n");
        desk.load("in", options).ok();
        desk.sql("INSERT INTO t FROM t WHERE id = 4");
        desk.sql("ALTER TABLE t ADD COLUMN note STRING");
        desk.sql("UPDATE t SET note = 'kept'");
        write(
                "in/2.csv",
                "id,n,v\n1,7,new\n1,6,earlier\n2,7,stale\n3,7,gone\n4,7,both\n6,7,gone\n"
                        + IntStream.range(10, 100_010)
                                .mapToObj(id -> id + ",7,more\n")
                                .collect(Collectors.joining()));

        desk.load("in", options).ok();

        assertThat(desk.rows("SELECT id, v, note FROM t WHERE id <= 10 ORDER BY id"))
                .containsExactly(
                        "1|new|kept", "2|newer|kept", "4|both|kept", "4|both|kept", "5|untouched|kept", "10|more|null");
        assertThat(desk.rows("SELECT count(*) FROM t")).containsExactly("100005");
        assertThat(desk.rows("SELECT rowid > (SELECT rowid FROM t WHERE id = 5) FROM t WHERE id = 1"))
                .containsExactly("true");
    }

    @Test
    void aFileThatTheTableRefusesHoldsLaterOnesBack() {
        desk.sql("CREATE TABLE t (id BIGINT, v STRING CHECK (v <> 'bad'))");
        write("in/1.csv", "id,v\n1,a\n");
        write("in/2.csv", "id,v\n2,bad\n");
        write("in/3.csv", "id,v\n3,c\n");

        desk.load("in", MERGE).failed("2.csv was refused", "holds back 1 later file");

        assertThat(desk.rows(ROWS)).containsExactly("1|a");
    }

    @Test
    void noFilePassesOneWithOtherColumns() {
        write("in/1.csv", "id,v,w\n1,a,a\n");
        write("in/2.csv", "id,v\n1,b\n");
        write("in/3.csv", "id,v,w\n1,c,c\n");

        desk.load("in", MERGE).ok();

        assertThat(desk.rows("SELECT v, w FROM t")).containsExactly("c|c");
    }

    @Test
    void anOldFileThatIsSavedAgainOverwritesNothing() {
        write("in/1.csv", "id,v\n1,a\n");
        write("in/2.csv", "id,v\n1,b\n");
        desk.load("in", MERGE).ok();

        write("in/1.csv", "id,v\r\n1,a\r\n");
        desk.load("in", MERGE).ok("Nothing new");
        assertThat(desk.rows(ROWS)).containsExactly("1|b");

        write("in/3.csv", "id,v\n1,a\n");
        desk.load("in", MERGE).ok();
        assertThat(desk.rows(ROWS)).containsExactly("1|a");
    }

    @Test
    void aFileMustHaveTheColumnsThatTheOptionsName() {
        write("in/1.csv", "id,v\n1,a\n");

        desk.load("in", "mode=merge", "key=nr").failed("nr", "key");
        desk.load("in", "mode=merge", "key=id", "deleteWhen=op=D").failed("no column op", "deleteWhen");
    }

    @Test
    void aGuessedTypeUnderWhichTheWrongRowWouldWinIsRefused() {
        write("in/1.csv", "id,v,ts\n1.1,a,25/01/26 10:00\n1.10,b,02/02/26 10:00\n");

        desk.load("in", MERGE).failed("1.1 and 1.10 are one key", "types=id:string");
        desk.load("in", "mode=merge", "key=id", "types=id:string", "orderBy=ts")
                .failed("reads as text", "timestampFormat");
        assertThat(desk.site().staged()).isEmpty();
        desk.load("in", "mode=merge", "key=id", "types=id:string,ts:string", "orderBy=ts")
                .ok();

        assertThat(desk.rows(ROWS)).containsExactly("1.1|a", "1.10|b");
    }

    @Test
    void randomChangesGiveWhatApplyingThemOneByOneGives() {
        Random random = new Random(4);
        Map<Integer, String> expected = new TreeMap<>();
        for (int run = 0; run < 4; run++) {
            for (int file = 0; file < 6; file++) {
                boolean turned = random.nextInt(4) == 0;
                StringBuilder text = new StringBuilder(turned ? "id,v,op,w\n" : "id,v,op\n");
                for (int row = 0; row < 30; row++) {
                    int id = random.nextInt(40);
                    boolean deletes = random.nextInt(4) == 0;
                    String value = deletes ? null : "v" + random.nextInt(1_000_000);
                    expected.compute(id, (key, old) -> value);
                    text.append(id)
                            .append(deletes ? ",x,D" : "," + value + ",U")
                            .append(turned ? ",w\n" : "\n");
                }
                write("in/" + random.nextInt(1_000_000) + ".csv", text.toString());
            }

            desk.load("in", "mode=merge", "key=id", "deleteWhen=op=D").ok("6 files");

            assertThat(desk.rows(ROWS))
                    .containsExactlyElementsOf(expected.entrySet().stream()
                            .map(row -> row.getKey() + "|" + row.getValue())
                            .toList());
        }
    }

    @TestFactory
    Stream<DynamicTest> aRivalOvertakesAMergeAtEachOfItsSteps() {
        Map<String, String> options = Map.of("mode", "merge", "key", "id");
        Path root = desk.directory();
        write("in/a.csv", "id,v\n1,old\n");
        List<String> points = Interrupted.load(desk, options, "", () -> {}).stream()
                .filter(point -> point.matches("before (copy|create|transfer|drop|upload).*"))
                .toList();
        assertThat(points).contains("before copy 1", "before transfer 1", "before drop 1");
        return points.stream()
                .map(point -> dynamicTest(point, () -> {
                    desk = Desk.embedded(root.resolve(point));
                    write("in/a.csv", "id,v\n1,old\n2,b\n");
                    Interrupted.load(desk, options, point, () -> {
                        write("in/b.csv", "id,v\n1,new\n");
                        desk.withNewLedger().load("in", MERGE).ok();
                    });

                    assertThat(desk.rows(ROWS)).containsExactly("1|new", "2|b");
                    assertThat(desk.site().staged()).isEmpty();
                    assertThat(Blobs.scratchTables(desk)).isEmpty();
                }));
    }

    @Test
    void aColumnThatSomeoneAddsMeanwhileRoundsNothing() {
        write("in/a.csv", "id,v\n1,a\n");
        desk.load("in", MERGE).ok();
        write("in/b.csv", "id,v,x\n1,a,1.5\n");

        Interrupted.load(
                desk,
                Map.of("mode", "merge", "key", "id"),
                "before createIfAbsent 1",
                () -> desk.sql("ALTER TABLE t ADD COLUMN x BIGINT"));

        assertThat(desk.rows("SELECT x FROM t")).containsExactly("1.5");
    }

    @Test
    void aBatchWhoseScratchTableWasDroppedIsReadAgain() {
        write("in/a.csv", "id,v\n1,a\n");
        Interrupted.load(desk, Map.of("mode", "merge", "key", "id"), "after createIfAbsent 1", Interrupted.CRASH);
        desk.sql("DROP TABLE " + Blobs.scratchTables(desk).get(0));

        desk.load("in", MERGE).ok();

        assertThat(desk.rows(ROWS)).containsExactly("1|a");
    }

    @Test
    void noBatchStartsWhileTheLastOnesScratchTableIsThere() {
        write("in/a.csv", "id,v\n1,a\n");
        Interrupted.load(desk, Map.of("mode", "merge", "key", "id"), "before drop 1", Interrupted.CRASH);
        assertThat(Blobs.scratchTables(desk)).hasSize(1);
        write("in/b.csv", "id,v\n2,b\n");

        Interrupted.load(
                desk.withNewLedger(),
                Map.of(),
                "before upload 1",
                () -> assertThat(Blobs.scratchTables(desk)).isEmpty());

        assertThat(desk.rows(ROWS)).containsExactly("1|a", "2|b");
    }
}
