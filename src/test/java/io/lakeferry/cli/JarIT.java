package io.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.testing.Azurite;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Fault;
import io.lakeferry.testing.JarProcess;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The built jar as real processes, each under -Xmx256m. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "sends signals, and sets limits through sh")
class JarIT {
    @TempDir
    Path directory;

    private Desk onStandIn() {
        return new Desk(directory, Site.standIn(StandIn.Protocol.THRIFT));
    }

    @Test
    void theProjectsOwnSampleLoadsWithNothingConfigured() throws Exception {
        FileUtils.copyToDirectory(List.of(Path.of("application.properties").toFile()), directory.toFile());
        FileUtils.copyToDirectory(Path.of("routes").toFile(), directory.toFile());
        FileUtils.copyToDirectory(Path.of("sample").toFile(), directory.toFile());
        Desk desk = Desk.embedded(directory).with("LAKEFERRY_HOME", null).with("TZ", "America/Los_Angeles");

        JarProcess.run(desk, "run", "--once").ok("Loaded 2 files, 5 rows");

        JarProcess.run(desk, "sql", "SELECT * FROM orders").ok("Café Fähre", "00501", "2026-03-02T08:15:00Z");
    }

    @Test
    void namesThatTheLocaleCannotSpellKeepTheirOwnAddresses() throws Exception {
        Desk desk = Desk.embedded(directory);
        // Through sh, since this JVM's own locale may not spell them either.
        String files =
                "mkdir in; n=0; for name in '\\303\\245' '\\303\\270' '\\345' '\\370'; do n=$((n+1)); printf \"id\\n$n\\n\" > in/$(printf $name).csv; done";
        assertThat(new ProcessBuilder("sh", "-c", files)
                        .directory(directory.toFile())
                        .start()
                        .waitFor())
                .isZero();

        JarProcess.run(desk.with("LC_ALL", "C"), "load", "in", "--table", "t").ok("Loaded 4 files");
        JarProcess.run(desk.with("LC_ALL", "C.UTF-8"), "load", "in", "--table", "t")
                .ok("Nothing new");

        assertThat(desk.rows("SELECT parse_filename(_source_file) FROM t ORDER BY id"))
                .containsExactly("å.csv", "ø.csv", "%E5.csv", "%F8.csv");
    }

    @Test
    void sqlAndStatusWorkWhileRunServesAndSigtermEndsItCleanly() throws Exception {
        Desk desk = Desk.embedded(directory);
        desk.writeRoute("");
        desk.write("in/0.csv", "id\n0\n");

        try (JarProcess serving = JarProcess.start(desk, "run")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> serving.printed().contains("Loaded 1 file"));
            for (int i = 1; i <= 5; i++) {
                Files.move(desk.write("next", "id\n" + i + "\n"), directory.resolve("in/" + i + ".csv"));
                assertThat(desk.ids()).contains("0");
                desk.run("status").ok("feed");
            }
            await().atMost(Duration.ofMinutes(1)).until(() -> desk.ids().size() == 6);
            serving.terminate();

            assertThat(serving.await().ok("Stopping").text()).doesNotContain("Error", "Warning");
        }
    }

    @Test
    void sigtermDuringACopyLetsTheBatchFinish() throws Exception {
        Desk desk = onStandIn();
        desk.writeRoute("");
        desk.write("in/a.csv", "id\n1\n");
        StandIn.Injection held = StandIn.shared().inject("^COPY INTO", Fault.hold(Fault.Moment.BEFORE_COMMIT));

        try (JarProcess serving = JarProcess.start(desk, "run")) {
            held.awaitHeld();
            serving.terminate();
            await().atMost(Duration.ofMinutes(1)).until(() -> serving.printed().contains("Stopping"));
            held.release();

            serving.await().ok("Loaded 1 file");
        }
        assertThat(desk.site().staged()).isEmpty();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aCopyThatOutlivesItsKilledProcessIsNotRepeated() throws Exception {
        Desk desk = onStandIn();
        desk.write("in/a.csv", "id\n1\n");
        StandIn.Injection held = StandIn.shared().inject("^COPY INTO", Fault.hold(Fault.Moment.BEFORE_COMMIT));
        try (JarProcess doomed = JarProcess.start(desk, "load", "in", "--table", desk.table())) {
            held.awaitHeld();
            assertThat(doomed.printed()).contains("Created table");
        }
        desk.run("status").ok("interrupted");

        try (JarProcess next = JarProcess.start(desk.withNewLedger(), "load", "in", "--table", desk.table())) {
            await().atMost(Duration.ofMinutes(1)).until(() -> next.printed().contains("Trying again"));
            held.release();
            next.await().ok("Finishing batch 1");
        }
        assertThat(desk.ids()).containsExactly("1");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void twoProcessesRacingLoadEachRowOnce() throws Exception {
        for (Desk desk : List.of(Desk.embedded(directory), onStandIn())) {
            IntStream.range(0, 50).forEach(i -> desk.write("in/" + i + ".csv", "id\n" + i + "\n"));

            try (JarProcess one = JarProcess.start(desk, "load", "in", "--table", desk.table());
                    JarProcess other = JarProcess.start(desk, "load", "in", "--table", desk.table())) {
                one.await().ok();
                other.await().ok();
            }

            assertThat(desk.rows("SELECT count(*), count(DISTINCT id) FROM $t")).containsExactly("50|50");
            assertThat(desk.site().staged()).isEmpty();
        }
    }

    /** A limit on file size fails writes as a full disk does, and needs no root. */
    @Test
    void aDiskThatTakesNoMoreIsNamedAndNothingIsLost() throws Exception {
        Desk desk = Desk.embedded(directory);
        Sums sums = writeOrders(desk, 130_000_000);
        String[] load = {"load", "in", "--table", "t", "--set", "stageAs=original", "--set", "formatOptions.header=true"
        };

        try (JarProcess full = new JarProcess(desk, List.of("sh", "-c", "ulimit -f 200000; exec \"$@\"", "sh"), load)) {
            full.await().failed("Cannot write to", "Free some space", "Nothing is lost");
        }
        assertThat(directory.resolve(".lakeferry/spool")).isEmptyDirectory();

        JarProcess.run(desk, load).ok();
        assertThat(desk.rows("SELECT count(*) FROM t")).containsExactly(Long.toString(sums.rows()));
    }

    @Test
    void halfAGigabyteLoadsInLittleMemoryWithAThirdOfItsBytesUploaded() throws Exception {
        Desk desk = onStandIn().with("STAGE_KEEP", "true");
        Sums sums = writeOrders(desk, 500_000_000);

        assertThat(JarProcess.run(desk, "load", "in", "--table", desk.table())
                        .ok()
                        .err()
                        .lines())
                .singleElement()
                .asString()
                .startsWith("Created table");

        long uploaded = Azurite.shared().container(desk.site().container()).listBlobs().stream()
                .mapToLong(blob -> blob.getProperties().getContentLength())
                .sum();
        assertThat(uploaded).isBetween(1L, 500_000_000L / 3);
        assertThat(desk.rows("SELECT count(*), CAST(sum(amount) * 100 AS BIGINT) FROM $t"))
                .containsExactly(sums.rows() + "|" + sums.cents());
        Azurite.shared().container(desk.site().container()).delete();
    }

    private record Sums(long rows, long cents) {}

    private static Sums writeOrders(Desk desk, long bytes) throws IOException {
        List<String> cities = List.of("Oslo", "São Paulo", "\"Washington, D.C.\"", "Nairobi", "Osaka", "Auckland");
        List<String> states = List.of("placed", "paid", "shipped", "returned");
        Random random = new Random(1);
        long rows = 0;
        long cents = 0;
        try (Writer out = Files.newBufferedWriter(desk.write("in/orders.csv", ""))) {
            out.write("id,day,at,customer,email,city,state,quantity,amount,gift,note\n");
            for (long written = 0; written < bytes; rows++) {
                int amount = 100 + random.nextInt(1_000_000);
                int customer = random.nextInt(100_000);
                LocalDate day = LocalDate.ofEpochDay(20_000 + random.nextInt(700));
                String line = rows + "," + day + "," + day + "T1" + random.nextInt(10) + ":" + (10 + random.nextInt(50))
                        + ":00,C" + customer + ",customer" + customer + "@example.com,"
                        + cities.get(random.nextInt(cities.size())) + "," + states.get(random.nextInt(states.size()))
                        + "," + random.nextInt(20) + "," + BigDecimal.valueOf(amount, 2) + ","
                        + random.nextBoolean() + "," + (random.nextInt(4) == 0 ? "leave at the door" : "") + "\n";
                out.write(line);
                written += line.length();
                cents += amount;
            }
        }
        return new Sums(rows, cents);
    }
}
