package io.lakeferry.source.inbox.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.JarProcess;
import io.lakeferry.testing.Sshd;
import io.lakeferry.testing.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar serves a route from OpenSSH, over a network that keeps breaking. */
class ScheduledFeedIT {
    private static final Duration LONG = Duration.ofMinutes(3);
    private static final int ROWS = 20_000;
    private static final int FILES = 5;

    @Test
    void eachRowArrivesOnceThroughCutsAndASlowUpload(@TempDir Path directory) throws Exception {
        Sshd sshd = Sshd.shared();
        Path out = sshd.newFolder();
        Desk desk = Desk.embedded(directory);
        for (int day = 1; day < FILES; day++) {
            sshd.write(out.resolve("orders_" + day + ".csv.gz"), orders(day));
        }
        byte[] last = orders(0);
        Path slow = sshd.write(out.resolve("orders_0.csv.gz"), Arrays.copyOf(last, last.length / 4));

        try (Wire wire = new Wire(sshd.port(), Duration.ofMillis(4))) {
            wire.cutEvery(2L * last.length);
            writeRoute(desk, sshd, wire, out);
            try (JarProcess serving = JarProcess.start(desk, "run")) {
                // One upload stalls past the settle time, so that a run meets half a file.
                awaitRows(desk, serving, (FILES - 1) * ROWS);
                assertThat(wire.cuts()).isPositive();

                for (int piece = 1; piece < 4; piece++) {
                    int polls = wire.connections();
                    byte[] more = Arrays.copyOfRange(last, last.length * piece / 4, last.length * (piece + 1) / 4);
                    Files.write(slow, more, StandardOpenOption.APPEND);
                    await().atMost(LONG).until(() -> wire.connections() > polls);
                    wire.cut();
                }
                awaitRows(desk, serving, FILES * ROWS);

                int polls = wire.connections();
                await().atMost(LONG).until(() -> wire.connections() > polls + 1);
                serving.terminate();
                assertThat(serving.await().text())
                        .contains("Lost the connection")
                        .doesNotContain("\tat ");
            }
        }

        assertThat(desk.rows("SELECT count(*) AS n, count(DISTINCT id) AS ids, min(id) AS low, max(id) AS high,"
                        + " count(DISTINCT _source_file) AS files FROM $t"))
                .containsExactly("100000|100000|0|99999|5");
    }

    private static void writeRoute(Desk desk, Sshd sshd, Wire wire, Path folder) {
        desk.write("routes/feed.yaml", """
                - route:
                    id: feed
                    from:
                      uri: inbox:sftp://%s@127.0.0.1:%d%s/orders_*.csv.gz
                      parameters:
                        privateKey: "%s"
                        hostKey: "%s"
                        schedule: 300ms
                        settle: 300ms
                      steps:
                        - to: lakeferry:%s
                """.formatted(
                        sshd.user(),
                        wire.port(),
                        folder,
                        sshd.privateKey(),
                        sshd.login().get("hostKey"),
                        desk.table()));
    }

    private static void awaitRows(Desk desk, JarProcess serving, int rows) {
        await().atMost(LONG)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(desk.rows("SELECT count(*) FROM $t"))
                        .as(serving::printed)
                        .containsExactly("" + rows));
    }

    /** Random text, so that a file takes several reads even when it is compressed. */
    private static byte[] orders(int day) throws IOException {
        Random random = new Random(day);
        StringBuilder text = new StringBuilder("id,code\n");
        for (int row = 0; row < ROWS; row++) {
            text.append("%d,c%x%x\n".formatted(day * ROWS + row, random.nextLong(), random.nextLong()));
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(text.toString().getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
