package io.lakeferry.source.inbox;

import io.lakeferry.source.Source;
import io.lakeferry.source.SourceConsumer;
import io.lakeferry.testing.Desk;
import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.Installation;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.camel.Route;

/**
 * Times an idle poll of known local files beside a bare listing with attributes. The arguments are a working
 * directory and the number of files, which are written and loaded unless they are there.
 */
public final class InboxBenchmark {
    private static final int ROUNDS = 9;

    private InboxBenchmark() {}

    public static void main(String[] args) throws Exception {
        Desk desk = Desk.embedded(Path.of(args[0]).toAbsolutePath());
        Path folder = desk.directory().resolve("in");
        if (Files.notExists(folder)) {
            for (int i = 0; i < Integer.parseInt(args[1]); i++) {
                desk.write(String.format(Locale.ROOT, "in/orders_%07d.csv", i), "id\n" + i + "\n");
            }
        }
        desk.writeRoute("");
        desk.run("run", "--once").ok();

        // A poll that turned to the warehouse now would find it empty, and create it anew.
        Path warehouse = desk.directory().resolve(".lakeferry/warehouse.duckdb");
        Path aside = Files.move(warehouse, warehouse.resolveSibling("aside"));
        try (Installation installation = desk.installation();
                Engine engine = new Engine(installation, Engine.Start.LOADS_ON_REQUEST, List.of())) {
            Route route = engine.loads().get(0);
            time("bare listing", () -> bareListing(folder));
            time("inbox listing", () -> {
                try (Source source = ((InboxEndpoint) route.getEndpoint()).source()) {
                    return source.list();
                }
            });
            time("idle poll", () -> {
                ((SourceConsumer) route.getConsumer()).poll();
                return route;
            });
        }
        System.out.println(Files.exists(warehouse) ? "The warehouse was opened." : "The warehouse was not opened.");
        Files.deleteIfExists(warehouse);
        Files.move(aside, warehouse);
    }

    private static List<BasicFileAttributes> bareListing(Path folder) throws IOException {
        List<BasicFileAttributes> all = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                all.add(Files.readAttributes(file, BasicFileAttributes.class));
            }
        }
        return all;
    }

    private static void time(String what, Callable<?> work) throws Exception {
        long[] millis = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            work.call();
            millis[round] = (System.nanoTime() - start) / 1_000_000;
        }
        Arrays.sort(millis);
        System.out.printf(
                Locale.ROOT,
                "%-14s median %5d ms, from %d to %d%n",
                what,
                millis[ROUNDS / 2],
                millis[0],
                millis[ROUNDS - 1]);
    }
}
