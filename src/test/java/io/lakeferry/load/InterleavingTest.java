package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Stalls a first load before each of its calls in turn, while a rival that shares its ledger gets ahead. */
class InterleavingTest {
    @TempDir
    Path root;

    @TestFactory
    Stream<DynamicTest> aRivalThatFinishes() {
        return everyPoint("finishes", rival -> rival.load("in").ok());
    }

    @TestFactory
    Stream<DynamicTest> aRivalThatCrashesAfterItsCopy() {
        return everyPoint("crashes", rival -> Interrupted.load(rival, Map.of(), "after copy 1", Interrupted.CRASH));
    }

    private Stream<DynamicTest> everyPoint(String name, Consumer<Desk> rival) {
        List<String> points = Interrupted.load(desk(name), Map.of(), "", () -> {}).stream()
                .filter(point -> point.startsWith("before"))
                .toList();
        assertThat(points).contains("before createTable 2", "before createIfAbsent 1", "before copy 2");
        return points.stream()
                .map(point -> dynamicTest(point, () -> {
                    Desk desk = desk(name + " " + point);
                    Interrupted.load(desk, Map.of(), point, () -> {
                        desk.write("in/b.csv", "id,v\n3,c\n");
                        rival.accept(desk);
                    });
                    desk.load("in").ok();

                    assertThat(desk.ids()).containsExactly("1", "2", "3");
                    assertThat(desk.site().staged()).isEmpty();
                }));
    }

    private Desk desk(String name) {
        Desk desk = Desk.embedded(root.resolve(name));
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n");
        return desk;
    }
}
