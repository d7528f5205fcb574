package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.DeltaRows;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.PublicTables;
import io.lakeferry.testing.ServedTable;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Delta Lake project's test tables, shared and loaded, equal what Spark reads from their folders. */
@EnabledIfSystemProperty(
        named = "lakeferry.data",
        matches = ".+",
        disabledReason = "lakeferry.data does not name the folder of public test files")
class PublicSharesIT extends SharedBySpark {
    /** The counts, and one value of some tables, are those that the tables' own projects state. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            parquet-all-types                  | 200 |
            data-reader-partition-values       |   3 | "as_string_lit_null":"null"
            data-reader-escaped-chars          |   3 | "_2":"bar+%21"
            table-with-columnmapping-mode-name |   6 |
            data-reader-timestamp_ntz-id-mode  |   9 |
            dv-partitioned-with-checkpoint     |  35 | "col1":30,
            kernel-timestamp-INT96             |   5 |
            table_with_edge_timestamps         |   2 | "BIG_DATE":253402214400000000
            decimal-various-scale-precision    |   3 |
            time-travel-schema-changes-b       |  20 | "part":null
            type-widening                      |   2 |
            cdf-table                          |   9 |
            cdf-table-with-dv                  |  10 |
            """)
    void arrivesInBothWarehouses(String name, int count, String value) throws SQLException {
        Path folder = PublicTables.copy(name, directory);
        DeltaRows rows = new DeltaRows(folder, server.share("s.c.t", folder).version());
        List<String> truth = rows.inSource(spark);
        assertThat(truth).hasSize(count).anyMatch(row -> value == null || row.contains(value));

        List<Desk> desks = desks();
        for (Desk desk : desks) {
            desk.load(SOURCE).ok();
            assertThat(rows.inTarget(desk)).isEqualTo(truth);
        }
        assertThat(columns(desks.get(1).table()))
                .startsWith(columns("delta.`" + folder + "`").toArray(String[]::new));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"cdf-table, 10 10 10 9, 3", "cdf-table-with-dv, 10 8 10 6 8 9 10, 5"})
    void aChangeFeedGivesEachVersionsSnapshot(String name, String counts, int standInLeap) throws SQLException {
        Path folder = PublicTables.copy(name, directory);
        ServedTable table = server.share("s.c.t", folder);
        String[] sizes = counts.split(" ", -1);
        List<Desk> stepping = desks();
        for (int version = 0; version < sizes.length; version++) {
            DeltaRows rows = new DeltaRows(folder, version);
            List<String> truth = new ArrayList<>(rows.inSource(spark));
            if (name.equals("cdf-table-with-dv") && version == 5) {
                // The table's own project says that this row is deleted, by a vector whose padding Spark misreads.
                truth.remove("{\"value\":3}");
            }
            assertThat(truth).hasSize(Integer.parseInt(sizes[version]));
            // From version 0 to this one in a leap. The stand-in is slow, so it makes only one.
            List<Desk> leaping = desks().subList(0, version < 2 ? 0 : version == standInLeap ? 2 : 1);
            table.showUpTo(0);
            leaping.forEach(desk -> desk.load(SOURCE).ok());
            table.showUpTo(version);

            for (List<Desk> desks : List.of(stepping, leaping)) {
                for (Desk desk : desks) {
                    server.traffic().clear();
                    desk.load(SOURCE).ok();
                    assertThat(rows.inTarget(desk)).as("version " + version).isEqualTo(truth);
                    assertThat(server.traffic().askedForSnapshot()).isEqualTo(version == 0);
                }
            }
        }
    }

    private List<Desk> desks() {
        return List.of(
                new Desk(directory, Site.embedded(directory)),
                new Desk(directory, Site.standIn(StandIn.Protocol.THRIFT)).withNewLedger());
    }

    private List<String> columns(String table) throws SQLException {
        return spark.rows("DESCRIBE QUERY SELECT * FROM " + table).stream()
                .map(column -> column.substring(0, column.lastIndexOf('|')))
                .toList();
    }
}
