package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.DeltaRows;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.ServedTable;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Spark changes a shared table at random, and its mirrors follow by changes alone, also when loads are killed.
 * {@code lakeferry.rounds} and {@code lakeferry.seed} give a longer or another run.
 */
class RandomMirrorIT extends SharedBySpark {
    private static final int ROUNDS = Integer.getInteger("lakeferry.rounds", 4);
    private static final long SEED = Long.getLong("lakeferry.seed", 1);
    private static final List<String> POINTS = List.of(
            "before copy 1",
            "after copy 1",
            "after net 1",
            "after createIfAbsent 1",
            "after transfer 1",
            "after copy 2");

    private final List<String> story = new ArrayList<>();
    private Random random;
    private DeltaRows rows;
    private List<String> truth;

    /** Between them the first two have each feature on and off. A longer run takes the others too. */
    static Stream<Arguments> tables() {
        return Stream.of(
                        Arguments.of(true, false, true, false),
                        Arguments.of(false, true, false, true),
                        Arguments.of(true, true, true, true),
                        Arguments.of(true, false, false, false))
                .limit(ROUNDS > 4 ? 4 : 2);
    }

    @ParameterizedTest(name = "partitions {0}, deletion vectors {1}, change feed {2}, also on the stand-in {3}")
    @MethodSource("tables")
    void mirrorsEqualTheSource(boolean partitions, boolean vectors, boolean feed, boolean standIn)
            throws SQLException, IOException {
        random = new Random(SEED * 31 + List.of(partitions, vectors, feed).hashCode());
        Path folder = directory.resolve("source");
        String name = "s" + UUID.randomUUID().toString().substring(0, 8);
        change("CREATE TABLE %s (%s) USING delta %s LOCATION '%s' TBLPROPERTIES (%s = %s, %s = %s)"
                .formatted(
                        name,
                        RandomChanges.COLUMNS,
                        partitions ? "PARTITIONED BY (region)" : "",
                        folder,
                        "delta.enableDeletionVectors",
                        vectors,
                        "delta.enableChangeDataFeed",
                        feed));
        RandomChanges changes = new RandomChanges(random, name);
        change(changes.firstRows());
        ServedTable table = server.share("s.c.t", folder);
        look(folder, table);
        Mirror eager = new Mirror(Site.embedded(directory), true);
        Mirror killed = new Mirror(Site.embedded(directory.resolve("killed")), false);
        Mirror lagging = new Mirror(
                standIn ? Site.standIn(StandIn.Protocol.THRIFT) : Site.embedded(directory.resolve("lagging")), false);
        server.traffic().clear();

        for (int round = 1; round <= ROUNDS; round++) {
            change(changes.next(truth, table.version()));
            look(folder, table);
            eager.load();
            killed.kill();
            // Otherwise the next run meets both the remains of this one and further changes.
            if (random.nextBoolean() || round == ROUNDS) {
                killed.load();
            }
            if (round % 4 == 0 || round == ROUNDS) {
                lagging.kill();
                lagging.load();
            }
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.anyMatch(file -> file.toString().contains("deletion_vector_")))
                    .isEqualTo(vectors);
        }
        assertThat(Files.exists(folder.resolve("_change_data"))).isEqualTo(feed);
    }

    private void change(String statement) throws SQLException {
        story.add(statement);
        try (Statement sql = spark.connection().createStatement()) {
            sql.execute(statement);
        }
    }

    private void look(Path folder, ServedTable table) throws SQLException {
        rows = new DeltaRows(folder, table.version());
        truth = rows.inSource(spark);
    }

    private String story() {
        return "seed " + SEED + ":\n" + String.join("\n", story) + "\n";
    }

    private final class Mirror {
        private final Desk desk;
        private final String[] command;
        private final List<String> steadyBatch;

        /** What a killed run may leave: the rows of the last whole run, or of a killed one since. */
        private final List<List<String>> possible = new ArrayList<>();

        Mirror(Site site, boolean byRoute) {
            desk = new Desk(directory, site).withNewLedger();
            if (byRoute) {
                desk.write("routes/mirror.yaml", """
                        - route:
                            id: mirror
                            from:
                              uri: %s
                              steps:
                                - to: lakeferry:%s
                        """.formatted(SOURCE, desk.table()));
            }
            command = byRoute ? new String[] {"run", "--once"} : new String[] {"load", SOURCE, "--table", desk.table()};
            desk.run(command).ok();
            steadyBatch = steadyBatch();
            assertThat(steadyBatch).hasSize(1);
            possible.add(truth);
        }

        void load() {
            story.add("load " + desk.table());
            desk.run(command).ok();
            assertThat(rows.inTarget(desk)).as(story()).isEqualTo(truth);
            assertThat(server.traffic().askedForSnapshot())
                    .as(story() + "reloaded")
                    .isFalse();
            assertThat(steadyBatch()).as(story() + "rewrote a steady row").isEqualTo(steadyBatch);
            assertThat(desk.site().staged()).as(story()).isEmpty();
            possible.clear();
            possible.add(truth);
        }

        /** Only a run with rows to change is sure to pass every point. */
        void kill() {
            if (!possible.contains(truth)) {
                String point = POINTS.get(random.nextInt(POINTS.size()));
                story.add("kill " + desk.table() + " " + point);
                Interrupted.load(desk, SOURCE, Map.of(), point, Interrupted.CRASH);
                possible.add(truth);
                assertThat(possible).as(story()).contains(rows.inTarget(desk));
            }
        }

        private List<String> steadyBatch() {
            return desk.rows("SELECT _batch_id FROM $t WHERE id = " + RandomChanges.STEADY);
        }
    }
}
