package io.lakeferry.source.sharing.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.source.sharing.client.HttpSharingClient;
import io.lakeferry.source.sharing.client.Patience;
import io.lakeferry.source.sharing.client.Profile;
import io.lakeferry.source.sharing.client.TableRef;
import io.lakeferry.testing.ServedTable;
import io.lakeferry.testing.SharingServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfSystemProperty(
        named = "lakeferry.data",
        matches = ".+",
        disabledReason = "lakeferry.data does not name the folder of public test files")
class PublicTablesTest {
    private final SharingServer server = new SharingServer();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        server.close();
    }

    private ServedTable serve(String name) {
        return server.share("s.c.t", Path.of(System.getProperty("lakeferry.data"), "delta-tables", name));
    }

    private SharedTable table() {
        Duration minute = Duration.ofMinutes(1);
        StopSignal stop = new StopSignal();
        HttpSharingClient client = new HttpSharingClient(
                Profile.read(server.profile(folder.resolve("config.share"))),
                new Patience(0, minute, minute, minute, minute, minute, minute),
                null,
                false,
                stop,
                InstantSource.system());
        return new SharedTable(client, new TableRef("s", "c", "t"), List.of("t"), ZoneOffset.UTC, false, 4, stop);
    }

    private Received snapshot() {
        return Received.of(table().snapshot(folder));
    }

    /** The answers follow from the statistics, partition values and operations in each table's log. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            parquet-all-types;                  200; true;  count(nested_struct.ac.aca); 178
            data-reader-escaped-chars;          3;   true;  list(_2 ORDER BY _2); [bar+%21, bar+%22, bar+%23]
            table-with-columnmapping-mode-name; 6;   false; max(nested_struct); {'aa': 4, 'ac': {'aca': 4}}
            data-reader-timestamp_ntz-id-mode;  9;   true;  [min(tsNtz), max(tsNtzPartition)]; ['2013-07-05 17:01:00.123456', '2021-11-18 02:30:00.123456']
            dv-partitioned-with-checkpoint;     35;  false; sum(col1); 1015
            kernel-timestamp-INT96;             5;   true;  [min(time), min(part)]; ['1969-01-01 00:00:00+00', '1969-01-01 00:00:00+00']
            table_with_edge_timestamps;         2;   true;  max(BIG_DATE); 9999-12-31 00:00:00+00
            decimal-various-scale-precision;    3;   true;  max(decimal_38_36); 0.000000000000000003241836000000000000
            time-travel-schema-changes-b;       20;  true;  count(part); 10
            type-widening;                      2;   true;  list(float_double ORDER BY float_double); [1.234567890123, 3.4000000953674316]
            cdf-table;                          9;   true;  sum(id); 48
            cdf-table-with-dv;                  10;  true;  sum(value); 45
            """)
    void readsEachTable(String name, int rows, boolean untouched, String question, String answer) {
        serve(name);
        Received received = snapshot();

        assertThat(received.added()).hasSize(rows);
        assertThat(received.query("SELECT (" + question + ")::VARCHAR FROM t")).containsExactly(answer);
        assertThat(received.isUntouched()).isEqualTo(untouched);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdf-table", "cdf-table-with-dv", "dv-partitioned-with-checkpoint"})
    void changesLeadToEachVersionFromTheFirstAndFromTheLast(String name) {
        ServedTable served = serve(name);
        long latest = served.version();
        served.showUpTo(0);
        Received first = snapshot();
        Received last = first;
        for (long version = 1; version <= latest; version++) {
            served.showUpTo(version);
            Received now = snapshot();
            List<String> expected = now.added();
            assertThat(after(last)).isEqualTo(expected);
            assertThat(after(first)).isEqualTo(expected);
            last = now;
        }
        assertThat(last.state().checkpoint()).isNotEqualTo(first.state().checkpoint());
    }

    private List<String> after(Received before) {
        Received changes = Received.of(table().changesSince(before.state().checkpoint(), folder, true));
        List<String> rows = new ArrayList<>(before.added());
        rows.addAll(changes.added());
        changes.removed().forEach(row -> assertThat(rows.remove(row)).as(row).isTrue());
        return rows.stream().sorted().toList();
    }
}
