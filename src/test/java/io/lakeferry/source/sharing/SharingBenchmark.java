package io.lakeferry.source.sharing;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.DeltaFolder;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.JarProcess;
import io.lakeferry.testing.ServedTable;
import io.lakeferry.testing.SharingPeer;
import io.lakeferry.testing.SharingServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/**
 * Times the built jar beside the Python client, each as a whole process that reads one shared table. The arguments are a
 * folder, in which the tables are written if they are absent, and any of {@code large}, {@code small}, {@code changes}
 * and {@code sample}, which gives the peer only a tenth of the small files. Without {@code lakeferry.python} the peer is
 * left out.
 */
public final class SharingBenchmark {
    private static final String SCHEMA = "id long, customer string, day date, seen timestamp, amount double,"
            + " quantity integer, status string, reference string";

    private final SharingServer server;
    private final Path folder;
    private final List<String> choices;

    /** Ids count from 0, so the number of rows gives their sum. */
    private record Shape(String name, int files, long rowsInFile, Duration roundTrip) {
        long rows() {
            return files * rowsInFile;
        }
    }

    /** A process's CPU time can be read only while it lives, and depends less on other work than its wall time. */
    private static final class Clock {
        private final long start = System.nanoTime();
        private Duration cpu = Duration.ZERO;

        /** Waits a moment, and gives whether the process still runs. */
        boolean tick(ProcessHandle process) throws InterruptedException {
            Thread.sleep(50);
            cpu = process.info().totalCpuDuration().orElse(cpu);
            return process.isAlive();
        }

        String read() {
            return String.format(
                    Locale.ROOT,
                    "after %.1f s (%.1f s of CPU)",
                    (System.nanoTime() - start) / 1e9,
                    cpu.toMillis() / 1e3);
        }
    }

    private SharingBenchmark(SharingServer server, Path folder, List<String> choices) {
        this.server = server;
        this.folder = folder;
        this.choices = choices;
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createDirectories(Path.of(arguments[0]).toAbsolutePath());
        List<String> choices = List.of(arguments).subList(1, arguments.length);
        try (SharingServer server = new SharingServer()) {
            SharingBenchmark benchmark = new SharingBenchmark(server, folder, choices);
            if (choices.contains("large")) {
                benchmark.run(new Shape("large", 8, 2_100_000, Duration.ZERO));
            }
            if (choices.contains("small")) {
                benchmark.run(new Shape("small", 2000, 500, Duration.ofMillis(20)));
            }
        }
    }

    private void run(Shape shape) throws Exception {
        share(shape);
        Path work = folder.resolve("work");
        FileUtils.deleteDirectory(work.toFile());
        Path profile = server.profile(Files.createDirectory(work).resolve("config.share"));
        server.traffic().delay(shape.roundTrip());
        Desk desk = Desk.embedded(work);
        load(desk, shape.name(), "all rows", shape.rows());
        if (System.getProperty("lakeferry.python") != null) {
            if (shape.files() > 100 && choices.contains("sample")) {
                peer(profile, new Shape("one", 1, shape.rowsInFile(), shape.roundTrip()));
                peer(profile, new Shape("tenth", shape.files() / 10, shape.rowsInFile(), shape.roundTrip()));
            } else {
                peer(profile, shape);
            }
        }
        if (choices.contains("changes")) {
            long rows = shape.rows() + shape.rows() / 100;
            share(shape).showUpTo(2);
            load(desk, shape.name(), "1% appended", rows);
            share(shape).showUpTo(Long.MAX_VALUE);
            load(desk, shape.name(), "1% updated", rows);
            assertThat(desk.rows("SELECT count(*) FROM $t WHERE status = 'changed'"))
                    .containsExactly(Long.toString(shape.rows() / 100));
        }
        FileUtils.deleteDirectory(work.toFile());
    }

    /** Version 1 has the files, version 2 appends a hundredth, and later ones update the first hundredth. */
    private ServedTable share(Shape shape) {
        Path path = folder.resolve(shape.name());
        if (Files.notExists(path)) {
            long size = shape.rowsInFile();
            long hundredth = shape.rows() / 100;
            DeltaFolder table = DeltaFolder.create(path, SCHEMA)
                    .append(IntStream.range(0, shape.files())
                            .mapToObj(file -> select(file * size, size, 0))
                            .toArray(String[]::new));
            List<String> files = table.files();
            table.append(select(shape.rows(), hundredth, 0));
            for (int file = 0; file * size < hundredth; file++) {
                table.rewrite(files.get(file), select(file * size, size, hundredth));
            }
        }
        return server.share("s.c." + shape.name(), path).showUpTo(1);
    }

    private static String select(long first, long rows, long changedBelow) {
        return """
                SELECT i, 'C' || hash(i, 1) %% 100000, DATE '2022-01-01' + (hash(i, 2) %% 1500)::INT,
                    to_timestamp(1700000000 + i * 3), hash(i, 3) %% 1000000 / 100, hash(i, 4) %% 100,
                    if(i < %d, 'changed', ['open', 'paid', 'shipped'][1 + (hash(i, 5) %% 3)::INT]), md5(i::VARCHAR)
                FROM range(%d, %d) r(i)""".formatted(changedBelow, first, first + rows);
    }

    private void load(Desk desk, String table, String label, long rows) throws Exception {
        Path home = desk.directory().resolve(".lakeferry");
        Path stage = Files.createDirectories(home.resolve("stage"));
        Clock clock = new Clock();
        String staged = "never";
        long spool = 0;
        server.traffic().clear();
        try (WatchService parts = stage.getFileSystem().newWatchService()) {
            stage.register(parts, ENTRY_CREATE, ENTRY_MODIFY);
            try (JarProcess jar = JarProcess.start(
                    desk, "load", "delta-sharing:s.c." + table + "?profile=config.share", "--table", "t")) {
                ProcessHandle process =
                        ProcessHandle.current().children().findFirst().orElseThrow();
                while (clock.tick(process)) {
                    spool = Math.max(spool, size(home.resolve("spool").toFile()));
                    staged = sawPart(parts.poll()) ? clock.read() : staged;
                }
                jar.await().ok();
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%s, Lakeferry, %s: staged %s, loaded %s, %.1f MB downloaded, %.0f MB of spool at most%n",
                table,
                label,
                staged,
                clock.read(),
                server.traffic().downloadedBytes() / 1e6,
                spool / 1e6);
        check(desk, "$t", rows);
    }

    private void peer(Path profile, Shape shape) throws IOException, InterruptedException {
        share(shape);
        Path work = profile.getParent();
        server.traffic().clear();
        Clock clock = new Clock();
        String script = "sharing.load_as_pandas(profile + '#s.c.%s').to_parquet('peer.parquet', index=False)";
        Process process = SharingPeer.script(profile, script.formatted(shape.name()))
                .directory(work.toFile())
                .inheritIO()
                .start();
        while (clock.tick(process.toHandle())) {
            // The clock does the waiting.
        }
        assertThat(process.waitFor()).isZero();
        System.out.printf(
                Locale.ROOT,
                "%s, delta-sharing-python, %d files: written %s, %.1f MB downloaded in %d requests%n",
                shape.name(),
                shape.files(),
                clock.read(),
                server.traffic().downloadedBytes() / 1e6,
                server.traffic().downloads().size());
        check(Desk.embedded(work), "read_parquet('" + work.resolve("peer.parquet") + "')", shape.rows());
    }

    private static void check(Desk desk, String table, long rows) {
        assertThat(desk.rows("SELECT count(*), sum(id), sum(length(reference)) FROM " + table))
                .containsExactly(rows + "|" + rows * (rows - 1) / 2 + "|" + rows * 32);
    }

    private static boolean sawPart(WatchKey key) {
        if (key == null) {
            return false;
        }
        // An overflow has no name, and only parts come so fast.
        boolean saw = key.pollEvents().stream()
                .anyMatch(event ->
                        event.context() == null || event.context().toString().contains(".parquet"));
        key.reset();
        return saw;
    }

    /** Files come and go meanwhile, which {@link File} takes calmly. */
    private static long size(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Arrays.stream(inside).mapToLong(SharingBenchmark::size).sum();
    }
}
