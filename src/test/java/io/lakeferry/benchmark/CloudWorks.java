package io.lakeferry.benchmark;

import io.lakeferry.testing.Azurite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.FailableFunction;

/** CSV files through Azurite into the stand-in, beside stock Camel and rclone. */
final class CloudWorks {
    private static final String CAMEL = "Stock Camel";
    private static final String OURS_EXISTING = Match.OURS + ", into an existing table";
    private static final int SAMPLE_FILES = 10;

    private CloudWorks() {}

    static List<Work> all() {
        return List.of(new Work("csv", true, CloudWorks::largeFile), new Work("sftp", true, CloudWorks::smallFiles));
    }

    private static void largeFile(Match match) throws Exception {
        Programs programs = match.programs();
        Rows rows = match.data().rows(Shape.ORDERS, match.scaled(500_000_000));
        Path folder = match.data().files(rows, 1, "csv");
        String sums = Duck.sums(rows);
        match.results().describe(Data.describe(rows, 1, folder) + ", into a table. rclone only uploads.");
        enterOurs(match, trial -> folder.toString(), sums);
        match.enter(CAMEL, trial -> {
            Cloud cloud = trial.cloud(Azurite.shared());
            cloud.createTable("");
            String copy = "COPY INTO " + cloud.table() + " FROM " + cloud.location()
                    + " FILEFORMAT = CSV FILES = ('$FILE') FORMAT_OPTIONS ('header' = 'true', 'inferSchema' = 'true')"
                    + " COPY_OPTIONS ('mergeSchema' = 'true')";
            trial.time(programs.java("StockCamel", "file:" + folder + "?noop=true&initialDelay=0", 1, copy));
            cloud.checkTable(sums);
        });
        match.enter("rclone", trial -> {
            Cloud cloud = trial.cloud(Azurite.shared());
            trial.time(rclone(programs, folder.toString(), cloud));
            cloud.checkStaged("csv", trial.folder(), sums);
        });
        match.results().compare(Figure.WALL, Match.OURS, Goal.timesBetter(2), CAMEL);
        match.results().compare(Figure.WALL, OURS_EXISTING, Goal.timesBetter(2), CAMEL);
        match.results().compare(Figure.STAGED, Match.OURS, Goal.timesBetter(3), "rclone");
    }

    private static void smallFiles(Match match) throws Exception {
        Programs programs = match.programs();
        int files = (int) Math.max(SAMPLE_FILES, match.scaled(2000));
        long each = match.data().rows(Shape.ORDERS, 20_000).count();
        Rows rows = new Rows(Shape.ORDERS, each * files);
        Path folder = match.data().files(rows, files, "csv");
        String sums = Duck.sums(rows);
        Partner partner = match.closeAfter(new Partner(folder));
        match.results()
                .describe(Data.describe(rows, files, folder) + ", from SFTP into a table. Stock Camel loads "
                        + SAMPLE_FILES + " of them: its wall time is projected to all, and its other figures are not.");
        enterOurs(match, trial -> partner.login(trial).inbox(), sums);
        match.enter(CAMEL, trial -> {
            Cloud cloud = withOrders(trial);
            Partner.Login login = partner.login(trial);
            String source = ("sftp://%s@127.0.0.1:%d/%s?privateKeyFile=%s&knownHostsFile=%s&strictHostKeyChecking=yes"
                            + "&noop=true&binary=true&stepwise=false&initialDelay=0&repeatCount=1&preSort=true"
                            + "&maxMessagesPerPoll=%d")
                    .formatted(
                            login.user(),
                            login.port(),
                            login.folder().getFileName(),
                            login.key(),
                            login.knownHosts(),
                            SAMPLE_FILES);
            Map<Figure, Double> figures = trial.time(
                    programs.java("StockCamel", source, SAMPLE_FILES, copyWithCasts(cloud, "FILES = ('$FILE')")));
            cloud.checkTable(Duck.sums(rows.slice(0, each * SAMPLE_FILES)));
            figures.merge(Figure.WALL, secondsPerFile(trial.printed()) * (files - SAMPLE_FILES), Double::sum);
        });
        match.enter("rclone, one COPY", trial -> {
            Cloud cloud = withOrders(trial);
            Partner.Login login = partner.login(trial);
            String source = (":sftp,host=127.0.0.1,port=%d,user=%s,key_file=%s,known_hosts_file=%s,shell_type=none,"
                            + "disable_hashcheck:%s")
                    .formatted(login.port(), login.user(), login.key(), login.knownHosts(), login.folder());
            List<String> copy = programs.python("statement.py", copyWithCasts(cloud, ""));
            trial.time(figures -> {
                trial.run(rclone(programs, source, cloud), figures);
                trial.run(copy, figures);
            });
            cloud.checkTable(sums);
        });
        match.results().compare(Figure.WALL, Match.OURS, Goal.timesBetter(50), CAMEL);
        match.results().compare(Figure.WALL, Match.OURS, Goal.timesBetter(2), "rclone, one COPY");
        match.results().compare(Figure.WALL, OURS_EXISTING, Goal.timesBetter(2), "rclone, one COPY");
    }

    /** A table of its own costs Lakeferry the guessing of types, its creation and three further columns. */
    private static void enterOurs(Match match, FailableFunction<Trial, String, IOException> source, String sums) {
        for (String name : List.of(Match.OURS, OURS_EXISTING)) {
            match.enter(name, trial -> {
                Cloud cloud = name.equals(OURS_EXISTING) ? withOrders(trial) : trial.cloud(Azurite.shared());
                trial.time(match.programs().lakeferry("load", source.apply(trial), "--table", cloud.table()));
                cloud.checkTable(sums);
            });
        }
    }

    /** Many files and blocks at once, and none of the checks that cost it a request or a second read. */
    private static List<String> rclone(Programs programs, String source, Cloud cloud) {
        return programs.rclone(
                "copy",
                source,
                ":azureblob:" + cloud.container(),
                "--transfers=64",
                "--multi-thread-streams=8",
                "--azureblob-upload-concurrency=8",
                "--azureblob-chunk-size=8M",
                "--no-check-dest",
                "--ignore-checksum",
                "--azureblob-disable-checksum",
                "--azureblob-no-check-container");
    }

    private static Cloud withOrders(Trial trial) throws Exception {
        Cloud cloud = trial.cloud(Azurite.shared());
        cloud.createTable("(" + Shape.ORDERS_IN_SPARK + ")");
        return cloud;
    }

    /** Casts spare the warehouse the second reading that inferSchema takes. */
    private static String copyWithCasts(Cloud cloud, String files) {
        String casts = Shape.ORDERS_IN_SPARK.replaceAll("(\\w+) (\\w+(\\(.*?\\))?)", "CAST($1 AS $2) AS $1");
        return "COPY INTO %s FROM (SELECT %s FROM %s) FILEFORMAT = CSV %s FORMAT_OPTIONS ('header' = 'true')"
                .formatted(cloud.table(), casts, cloud.location(), files);
    }

    /** The shortest time between two files, since the route is still warming up. */
    private static double secondsPerFile(String printed) {
        long[] done = printed.lines()
                .filter(line -> line.startsWith("done "))
                .mapToLong(line -> Long.parseLong(line.substring("done ".length())))
                .toArray();
        return IntStream.range(1, done.length)
                .mapToDouble(at -> (done[at] - done[at - 1]) / 1e9)
                .min()
                .orElseThrow();
    }
}
