package io.lakeferry.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbFileTest {
    @TempDir
    Path folder;

    @Test
    void frugalWorkThatCannotSpillIsTriedAgainWithoutTheLimit() {
        DuckDbFile file = new DuckDbFile(folder.resolve("w.duckdb"), Duration.ZERO, new StopSignal(), false);
        String usual = ask(file, "SELECT current_setting('memory_limit')");
        List<String> limits = new ArrayList<>();

        file.frugally(0, () -> {
            limits.add(ask(file, "SELECT current_setting('memory_limit')"));
            ask(file, "CREATE TABLE t AS SELECT len(list(repeat('x', 1000000) || range)) FROM range(600)");
        });
        file.frugally(1 << 25, () -> limits.add(ask(file, "SELECT current_setting('memory_limit')")));

        assertThat(limits).containsExactly("1.0 GiB", usual, "2.0 GiB");
        assertThat(ask(file, "SELECT current_setting('memory_limit')")).isEqualTo(usual);
        assertThat(ask(file, "FROM t")).isEqualTo("600");
        file.close();
    }

    @Test
    void workInAnyOrderLeavesLaterQueriesInOrder() {
        DuckDbFile file = new DuckDbFile(folder.resolve("w.duckdb"), Duration.ZERO, new StopSignal(), false);
        String keepsOrder = "SELECT current_setting('preserve_insertion_order')";

        List<String> seen =
                file.use(connection -> List.of(file.inAnyOrder(() -> ask(file, keepsOrder)), ask(file, keepsOrder)));

        assertThat(seen).containsExactly("false", "true");
        file.close();
    }

    @Test
    void aQueryThatFailsBeforeItsFirstRowSaysWhy() {
        Desk.embedded(folder)
                .run("sql", "SELECT CAST('x' || range AS INT) FROM range(3);")
                .failed("Could not convert", "x0");
    }

    private static String ask(DuckDbFile file, String sql) {
        return file.use(connection -> Statements.execute(connection, sql, rows -> rows.next() ? rows.getString(1) : ""))
                .orElse("");
    }
}
