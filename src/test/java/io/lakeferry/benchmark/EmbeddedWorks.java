package io.lakeferry.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** Loads into the embedded warehouse: a large one beside DuckDB itself, and a tiny one beside a bare Camel. */
final class EmbeddedWorks {
    static final String DUCKDB = "DuckDB";
    static final String DUCKDB_FILE = "peer.duckdb";

    private static final String CAMEL = "Bare camel-main";
    private static final String SECOND = ", second load";
    private static final String FIRST = ", first load in a folder";

    private EmbeddedWorks() {}

    static List<Work> all() {
        return List.of(
                new Work("embedded", false, EmbeddedWorks::largeFile), new Work("start", false, EmbeddedWorks::start));
    }

    private static void largeFile(Match match) throws Exception {
        Rows rows = match.data().rows(Shape.ORDERS, match.scaled(500_000_000));
        Path folder = match.data().files(rows, 1, "csv");
        String sums = Duck.sums(rows);
        match.results().describe(Data.describe(rows, 1, folder) + ", into a new table.");
        match.enter(Match.OURS, trial -> load(match, trial, folder, sums));
        match.enter(DUCKDB, trial -> {
            String sql = "CREATE TABLE t AS FROM read_csv('" + folder + "/*')";
            trial.time(match.programs().python("duck.py", DUCKDB_FILE, sql));
            Duck.checkTable(trial.folder().resolve(DUCKDB_FILE), sums);
        });
        match.results().compare(Figure.WALL, Match.OURS, Goal.timesAsMuch(2), DUCKDB);
    }

    private static void start(Match match) {
        Rows first = new Rows(Shape.ORDERS, 10);
        Rows second = first.slice(10, 10);
        match.results().describe("10 rows into a new table and ledger, and then 10 more.");
        match.enter(Match.OURS, trial -> {
            load(match, trial.step(FIRST), match.data().files(first, 1, "csv"), Duck.sums(first));
            load(match, trial.step(SECOND), match.data().files(second, 1, "csv"), Duck.sums(first, second));
        });
        match.enter(CAMEL, trial -> {
            trial.time(match.programs().java("BareCamel"));
            assertThat(trial.printed()).contains("arrived");
        });
        match.results().compare(Figure.WALL, Match.OURS + SECOND, Goal.timesAsMuch(1.5), CAMEL);
        match.results().compare(Figure.WALL, Match.OURS + FIRST, Goal.timesAsMuch(1.5), CAMEL);
    }

    private static void load(Match match, Trial trial, Path folder, String sums) throws Exception {
        trial.time(match.programs().lakeferry("load", folder, "--table", "t"));
        Duck.checkTable(Duck.warehouse(trial.folder()), sums);
    }
}
