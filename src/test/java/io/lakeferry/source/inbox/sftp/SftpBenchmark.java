package io.lakeferry.source.inbox.sftp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Azurite;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.JarProcess;
import io.lakeferry.testing.OpenSsh;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.Sshd;
import io.lakeferry.testing.StandIn.Protocol;
import io.lakeferry.testing.StandInSession;
import io.lakeferry.testing.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.commons.io.IOUtils;

/**
 * Times SFTP side by side with the usual ways. {@code small FILES SAMPLE} loads that many files through the jar, and a
 * sample of them through stock Camel components. {@code large MEGABYTES} downloads one file beside OpenSSH's client.
 */
public final class SftpBenchmark {
    private static final Duration ROUND_TRIP = Duration.ofMillis(20);
    private static final int ROWS = 400;
    private static final int ROUNDS = 3;
    private static final int UNTIMED_FILES = 5;

    private SftpBenchmark() {}

    public static void main(String[] args) throws Exception {
        try (Sshd sshd = Sshd.start();
                Wire far = new Wire(sshd.port(), ROUND_TRIP)) {
            Files.writeString(
                    sshd.knownHosts(),
                    sshd.knownHostsLine(sshd.port(), "ecdsa") + sshd.knownHostsLine(far.port(), "ecdsa"));
            if (args[0].equals("small")) {
                small(sshd, far.port(), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
            } else {
                Path file = noise(sshd, Integer.parseInt(args[1]));
                large("20 ms", sshd, far.port(), file);
                large("loopback", sshd, sshd.port(), file);
            }
        }
        // The stand-in and Azurite end with this JVM.
        System.exit(0);
    }

    private static void small(Sshd sshd, int port, int files, int sample) throws Exception {
        Path folder = sshd.newFolder();
        for (int file = 0; file < files; file++) {
            sshd.write(folder.resolve("orders_" + file + ".csv"), orders(file));
        }
        Desk desk = new Desk(Files.createDirectory(sshd.home().resolve("desk")), Site.standIn(Protocol.THRIFT));
        String url = "sftp://" + sshd.user() + "@127.0.0.1:" + port;

        // This goes first, so that its untimed files warm the warehouse for both.
        double perFile = stockSecondsPerFile(sshd, url + "/" + folder.getFileName(), desk, sample);
        print("Stock Camel: %.2f s a file over %d files, so %.0f s for all", perFile, sample, perFile * files);

        long start = System.nanoTime();
        JarProcess.run(
                        desk,
                        "load",
                        url + folder + "/",
                        "--table",
                        desk.table(),
                        "--set",
                        "privateKey=" + sshd.privateKey(),
                        "--set",
                        "knownHosts=" + sshd.knownHosts())
                .ok();
        double seconds = since(start);
        assertThat(desk.rows("SELECT count(*) FROM $t")).containsExactly("" + files * ROWS);
        print("Lakeferry: %.1f s for %d files, %.0f times as fast", seconds, files, perFile * files / seconds);
    }

    /** Leaves out the route's start and its listing. */
    private static double stockSecondsPerFile(Sshd sshd, String url, Desk desk, int sample) throws Exception {
        Azurite azurite = Azurite.shared();
        String container = azurite.newContainer();
        String copy = "COPY INTO stock FROM (SELECT CAST(id AS BIGINT) AS id, CAST(day AS DATE) AS day, customer,"
                + " CAST(total AS DECIMAL(9,2)) AS total FROM 'abfss://" + container + "@" + azurite.account()
                + ".dfs.core.windows.net/' WITH (CREDENTIAL (AZURE_SAS_TOKEN = '"
                + azurite.sas(container, "rl", Instant.now().plusSeconds(3600)) + "'))) FILEFORMAT = CSV FILES = ('";
        desk.sql("CREATE TABLE stock (id BIGINT, day DATE, customer STRING, total DECIMAL(9,2))");
        BlockingQueue<Long> copied = new LinkedBlockingQueue<>();
        try (StandInSession warehouse = StandInSession.open(Protocol.THRIFT);
                CamelContext camel = new DefaultCamelContext()) {
            camel.getRegistry().bind("blobs", azurite.service());
            RouteBuilder.addRoutes(
                    camel,
                    route -> route.from(url + "?noop=true&binary=true&stepwise=false&repeatCount=1&maxMessagesPerPoll="
                                    + (UNTIMED_FILES + sample) + "&strictHostKeyChecking=yes&privateKeyFile="
                                    + sshd.privateKey() + "&knownHostsFile=" + sshd.knownHosts())
                            .setHeader("CamelAzureStorageBlobBlobName", route.header("CamelFileName"))
                            .convertBodyTo(byte[].class)
                            .to("azure-storage-blob://" + azurite.account() + "/" + container
                                    + "?serviceClient=#blobs&operation=uploadBlockBlob")
                            .process(exchange -> copied.add(warehouse.update(copy
                                    + exchange.getMessage().getHeader("CamelFileName")
                                    + "') FORMAT_OPTIONS ('header' = 'true')"))));
            camel.start();
            awaitCopies(copied, UNTIMED_FILES);
            long start = System.nanoTime();
            awaitCopies(copied, sample);
            double seconds = since(start);
            assertThat(warehouse.rows("SELECT count(*) FROM stock"))
                    .containsExactly("" + (UNTIMED_FILES + sample) * ROWS);
            return seconds / sample;
        }
    }

    private static void awaitCopies(BlockingQueue<Long> copied, int count) throws InterruptedException {
        for (int file = 0; file < count; file++) {
            assertThat(copied.poll(1, TimeUnit.MINUTES)).isNotNull();
        }
    }

    /** Both connect, log in and throw the bytes away. */
    private static void large(String label, Sshd sshd, int port, Path file) throws IOException {
        String hostKey = "hostKey=" + sshd.login().get("hostKey");
        for (int round = 1; round <= ROUNDS; round++) {
            long start = System.nanoTime();
            OpenSsh.run(
                    "sftp",
                    "-qF/dev/null",
                    "-S" + OpenSsh.tool("ssh"),
                    "-i" + sshd.privateKey(),
                    "-oUserKnownHostsFile=" + sshd.knownHosts(),
                    "-oIdentityAgent=none",
                    "-P" + port,
                    sshd.user() + "@127.0.0.1:" + file,
                    "/dev/null");
            double theirs = since(start);
            try (SftpPlace place = Places.on(sshd, port, hostKey)) {
                start = System.nanoTime();
                try (InputStream in = place.open(Places.entry(place, file))) {
                    assertThat(IOUtils.consume(in)).isEqualTo(Files.size(file));
                }
                print("%s, round %d: sftp %.1f s, Lakeferry %.1f s", label, round, theirs, since(start));
            }
        }
    }

    private static Path noise(Sshd sshd, int megabytes) throws IOException {
        Path file = sshd.write(sshd.home().resolve("large.bin"), "");
        byte[] megabyte = Places.noise(1_000_000);
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int i = 0; i < megabytes; i++) {
                out.write(megabyte);
            }
        }
        return file;
    }

    /** About 20 kB. */
    private static String orders(int file) {
        Random random = new Random(file);
        StringBuilder text = new StringBuilder("id,day,customer,total\n");
        for (int row = 0; row < ROWS; row++) {
            text.append("%d,2026-03-%02d,Customer %016x,%d.%02d\n"
                    .formatted(
                            file * ROWS + row,
                            1 + random.nextInt(28),
                            random.nextLong(),
                            random.nextInt(1000),
                            random.nextInt(100)));
        }
        return text.toString();
    }

    private static double since(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
