package io.lakeferry.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every stage does, through the project's own routes. It touches only names with its own random prefix. */
abstract class StageContract extends CamelTestSupport {
    final String prefix = "contract-" + UUID.randomUUID() + "-";

    @TempDir
    Path work;

    Stage stage;
    StageRoutes routes;

    /** Within one test, each call gives another client of the same stage. */
    abstract Stage open();

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext created = super.createCamelContext();
        stage = open();
        StageUnderTest.addRoutes(created, stage);
        routes = new StageRoutes(created, stage);
        return created;
    }

    @AfterEach
    void leaveNothing() {
        if (routes != null) {
            routes.delete(stage.list(prefix));
            assertThat(stage.list(prefix)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8 << 20, (17 << 20) + 1})
    void uploadsEveryByteAndLeavesTheFileToItsOwner(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        Path file = Files.write(work.resolve("odd ${name} #1.bin"), content);

        routes.upload(prefix + "part.csv.zst", file);
        Files.delete(file);

        assertThat(stage.read(prefix + "part.csv.zst").orElseThrow()).isEqualTo(content);
        assertThat(stage.list(prefix)).containsExactly(prefix + "part.csv.zst");
    }

    @Test
    void uploadsFromSeveralThreads() throws Exception {
        atOnce(8, i -> () -> {
            routes.upload(prefix + i, Files.writeString(work.resolve("part" + i), "rows " + i));
            return i;
        });

        for (int i = 0; i < 8; i++) {
            assertThat(text(prefix + i)).isEqualTo("rows " + i);
        }
    }

    @Test
    void namesThePartAndTheFileThatItCannotRead() {
        assertThatThrownBy(() -> routes.upload(prefix + "part", work.resolve("gone.csv")))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("Cannot upload " + prefix + "part", stage.location(), "gone.csv")
                .hasMessageNotContaining("reached");
        assertThat(stage.list(prefix)).isEmpty();
    }

    @Test
    void findsNothingBeforeTheFirstWrite() {
        assertThat(stage.read(prefix + "absent")).isEmpty();
        assertThat(stage.list(prefix)).isEmpty();
    }

    @Test
    void keepsTheFirstContent() {
        assertThat(stage.createIfAbsent(prefix + "manifest", bytes("first"))).isTrue();
        assertThat(stage.createIfAbsent(prefix + "manifest", bytes("second"))).isFalse();

        assertThat(text(prefix + "manifest")).isEqualTo("first");
        assertThat(stage.list(prefix)).containsExactly(prefix + "manifest");
    }

    @Test
    void knowsItsOwnFirstTry() {
        stage.createIfAbsent(prefix + "manifest", bytes("same"));

        assertThat(stage.createIfAbsent(prefix + "manifest", bytes("same"))).isTrue();
    }

    @Test
    void letsOneRacerWin() throws Exception {
        List<Stage> racers = IntStream.range(0, 8).mapToObj(i -> open()).toList();
        for (int round = 0; round < 10; round++) {
            String name = prefix + round;

            List<Boolean> won = atOnce(8, i -> () -> racers.get(i).createIfAbsent(name, bytes("racer " + i)));

            assertThat(won).containsOnlyOnce(true);
            assertThat(text(name)).isEqualTo("racer " + won.indexOf(true));
        }
    }

    @Test
    void listsByPrefix() {
        List.of("a-1", "a-2", "ab", "b-1").forEach(name -> stage.createIfAbsent(prefix + name, bytes(name)));

        assertThat(stage.list(prefix + "a-")).containsExactlyInAnyOrder(prefix + "a-1", prefix + "a-2");
    }

    @Test
    void deletesOnlyWhatIsNamedAndPassesOverWhatIsGone() {
        List.of("0", "500", "999", "other").forEach(name -> stage.createIfAbsent(prefix + name, bytes(name)));

        routes.delete(IntStream.range(0, 1000).mapToObj(i -> prefix + i).toList());

        assertThat(stage.list(prefix)).containsExactly(prefix + "other");
        assertThat(stage.createIfAbsent(prefix + "0", bytes("again"))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "../x", "a/b", "a?b", "${body}"})
    void refusesANameThatCouldLeaveTheFolder(String name) {
        assertThatIllegalArgumentException().isThrownBy(() -> stage.read(name));
        assertThatIllegalArgumentException().isThrownBy(() -> stage.createIfAbsent(name, bytes("x")));
        assertThatIllegalArgumentException().isThrownBy(() -> routes.upload(name, work));
        assertThatThrownBy(() -> routes.delete(List.of(name))).hasMessageContaining("Not a name");
    }

    @Test
    void saysWhereItIs() {
        assertThat(stage.location()).endsWith("/");
        assertThat(stage.describeAccess().get(0).text()).contains(stage.location());
        assertThat(stage.describeAccess()).noneMatch(finding -> finding.level() == Finding.Level.FAILED);
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static <T> List<T> atOnce(int count, IntFunction<Callable<T>> task) throws Exception {
        CyclicBarrier start = new CyclicBarrier(count);
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<Callable<T>> tasks = IntStream.range(0, count)
                    .<Callable<T>>mapToObj(i -> () -> {
                        start.await();
                        return task.apply(i).call();
                    })
                    .toList();
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(tasks)) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }

    private String text(String name) {
        return new String(stage.read(name).orElseThrow(), UTF_8);
    }
}
