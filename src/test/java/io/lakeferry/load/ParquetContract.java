package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What loads of Parquet give, alike on both warehouses. */
abstract class ParquetContract {
    Desk desk;

    abstract Site site(Path directory);

    /** The expression for a timestamp's microseconds since 1970. */
    abstract String micros(String timestamp);

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = new Desk(directory, site(directory));
    }

    Path write(String name, String query, String... options) {
        return ParquetFiles.write(desk, name, query, options);
    }

    List<String> types() {
        try (Installation installation = desk.installation();
                Engine engine = new Engine(installation, Engine.Start.NO_LOADS, List.of())) {
            Warehouse warehouse = engine.loader().services().warehouse();
            Table table = warehouse
                    .describe(warehouse.resolve(TableName.parse(desk.table())))
                    .orElseThrow();
            return table.dataColumns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .toList();
        }
    }

    @Test
    void aNewTableTakesParquetsOwnTypesAndThenASecondFile() {
        String query = """
                SELECT %d AS "Order ID", 0.1::FLOAT AS f, 1e300::DOUBLE AS d, '\\xFF\\x00'::BLOB AS bytes, 255::UTINYINT AS u8,
                    65535::USMALLINT AS u16, 4294967295::UINTEGER AS u32, 18446744073709551615::UBIGINT AS u64,
                    DATE '1500-03-01' AS filename, TIMESTAMP '0001-01-01 00:00:00.000001' AS wall,
                    TIMESTAMPTZ '1800-01-01 00:00:00+00' AS moment, [1, NULL] AS list,
                    {'innerName': 1.50, 'select': ['x']} AS nest, MAP {'k': 7::UTINYINT} AS pairs, 'it''s' AS _source_file""";
        write("a.data", query.formatted(1));
        write("b.data", query.formatted(2));

        desk.run("load", "a.data", "--table", desk.table(), "--dry-run").ok("Order ID");
        desk.load("a.data").ok("1 row");
        desk.load("b.data").ok("1 row");

        assertThat(types())
                .containsExactly(
                        "order_id INT",
                        "f FLOAT",
                        "d DOUBLE",
                        "bytes BINARY",
                        "u8 SMALLINT",
                        "u16 INT",
                        "u32 BIGINT",
                        "u64 DECIMAL(20,0)",
                        "filename DATE",
                        "wall TIMESTAMP_NTZ",
                        "moment TIMESTAMP",
                        "list ARRAY<INT>",
                        "nest STRUCT<`innerName`: DECIMAL(3,2), `select`: ARRAY<STRING>>",
                        "pairs MAP<STRING, SMALLINT>",
                        "source_file STRING");
        assertThat(desk.rows(
                        "SELECT order_id, f = CAST(0.1 AS FLOAT) AND d = 1e300 AS same, hex(bytes), u8, u16, u32, u64,"
                                + " CAST(filename AS STRING) AS a, CAST(wall AS STRING) AS b, " + micros("moment")
                                + ", array_contains(list, 1), nest.innerName, pairs['k'], source_file,"
                                + " right(_source_file, 6) FROM $t ORDER BY 1"))
                .containsExactlyElementsOf(Stream.of("1|%s|a.data", "2|%s|b.data")
                        .map(row -> row.formatted("true|FF00|255|65535|4294967295|18446744073709551615|1500-03-01"
                                + "|0001-01-01 00:00:00.000001|-5364662400000000|true|1.50|7|it's"))
                        .toList());
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void typesThatDatabricksRefusesAreRewritten() {
        write("a.parquet", """
                SELECT TIMESTAMP_NS '1969-01-02 03:04:05.123456' AS whole, TIMESTAMP_NS '2026-01-02 03:04:05.123456789' AS finer,
                    '2026-01-02 03:04:05.000000001+00'::TIMESTAMPTZ_NS AS zoned, TIME '23:59:59.5' AS clock,
                    INTERVAL '14 months 3 days 1.5 seconds' AS span, NULL AS nothing, 0.5::DOUBLE AS "${x}",
                    {'id': '00000000-0000-0000-0000-0000000000ff'::UUID, 'a`b>) --': MAP {'k': TIMESTAMP_NS '2026-01-02'}} AS nest""");

        desk.load("a.parquet").ok("Column finer holds its times as text");

        assertThat(types())
                .containsExactly(
                        "whole TIMESTAMP_NTZ",
                        "finer STRING",
                        "zoned STRING",
                        "clock STRING",
                        "span STRING",
                        "nothing STRING",
                        "x DOUBLE",
                        "nest STRUCT<`id`: STRING, `a_b`: MAP<STRING, TIMESTAMP_NTZ>>");
        assertThat(desk.rows("SELECT CAST(whole AS STRING) AS w, finer, zoned, clock, span, $t.nothing, x, nest.id,"
                        + " CAST(nest.a_b['k'] AS STRING) AS k FROM $t"))
                .containsExactly(
                        "1969-01-02 03:04:05.123456|2026-01-02 03:04:05.123456789|2026-01-02 03:04:05.000000001+00"
                                + "|23:59:59.5|1 year 2 months 3 days 00:00:01.5|null|0.5|00000000-0000-0000-0000-0000000000ff"
                                + "|2026-01-02 00:00:00");
    }

    @Test
    void encodingsThatSparkLacksAreRewritten() {
        write("a.parquet", "SELECT range::DOUBLE AS id FROM range(5000)", "PARQUET_VERSION V2", "COMPRESSION brotli");

        desk.load("a.parquet").ok("5,000 rows");

        assertThat(desk.rows("SELECT CAST(sum(id) AS BIGINT) FROM $t")).containsExactly("12497500");
    }

    @Test
    void doubtfulValuesAreCheckedWhileNestedOnesKeepToTheirRows() {
        desk.sql("CREATE TABLE $t (id INT NOT NULL, amount DECIMAL(9,2), day DATE, bytes BINARY, other STRING)");
        write("a.parquet", """
                SELECT id::BIGINT AS ID, amount::DOUBLE AS amount, day, encode('b' || coalesce(id, 0)) AS bytes FROM (VALUES
                    (1, 0.25, '31/01/2026'), (3000000000, 1, NULL), (3, 0.125, NULL), (NULL, 1, NULL), (5, 1, 'soon'),
                    (6, NULL, '01/02/2026')) AS v(id, amount, day)""");

        desk.load("a.parquet")
                .failed("a.parquet, line 2, column id: \"3000000000\" is too large for INT", "maxRejects");
        desk.load("a.parquet", "maxRejects=4").ok("2 rows", "rejected line 3", "The file lacks other");

        assertThat(desk.rows("SELECT id, amount, CAST(day AS STRING) AS d, hex(bytes) FROM $t ORDER BY id"))
                .containsExactly("1|0.25|2026-01-31|6231", "6|null|2026-02-01|6236");
        assertThat(desk.rows("SELECT line, record FROM $t_rejects ORDER BY line"))
                .containsExactly(
                        "2|3000000000,1.0,,YjMwMDAwMDAwMDA=", "3|3,0.125,,YjM=", "4|,1.0,,YjA=", "5|5,1.0,soon,YjU=");
    }

    @Test
    void structFieldsMatchByNameInAnyOrder() {
        write("a.parquet", "SELECT 1 AS id, {'first': 1::BIGINT, 'second_one': 2, 'third': 3} AS s");
        write("b.parquet", "SELECT 2 AS id, {'SecondOne': 20, 'first': 10} AS s");
        write("c.parquet", "SELECT 3 AS id, {'first': 0.5} AS s");

        desk.load("*.parquet").failed("c.parquet: column \"s\" has the type STRUCT<`first`: DECIMAL(2,1)>");

        assertThat(desk.rows("SELECT id, s.first, s.second_one, s.third FROM $t ORDER BY id"))
                .containsExactly("1|1|2|3", "2|10|20|null");
    }

    @Test
    void aStructOfManyFieldsTakesASecondFile() {
        String struct =
                IntStream.range(0, 40).mapToObj(i -> "'f" + i + "': " + i).collect(Collectors.joining(", ", "{", "}"));
        write("a.parquet", "SELECT 1 AS id, " + struct + " AS s");
        write("b.parquet", "SELECT 2 AS id, " + struct + " AS s");

        desk.load("a.parquet").ok();
        desk.load("b.parquet").ok();

        assertThat(desk.rows("SELECT sum(s.f39) FROM $t")).containsExactly("78");
    }

    @Test
    @EnabledIfSystemProperty(named = "lakeferry.data", matches = ".+", disabledReason = "needs the public test files")
    void loadsSparksFileOfEveryType() throws IOException {
        try (Stream<Path> files =
                Files.list(Path.of(System.getProperty("lakeferry.data"), "delta-tables", "parquet-all-types"))) {
            desk.write(
                    "a.parquet",
                    ParquetFiles.bytes(
                            files.filter(file -> file.getFileName().toString().endsWith(".parquet"))
                                    .findFirst()
                                    .orElseThrow()));
        }

        desk.load("a.parquet").ok("200 rows");

        assertThat(types())
                .contains(
                        "timestamp_type TIMESTAMP",
                        "timestamp_ntz_type TIMESTAMP_NTZ",
                        "binary_type BINARY",
                        "byte_type TINYINT");
        List<String> inFile = Desk.embedded(desk.directory().resolve("other"))
                .rows("SELECT sum(epoch_us(TimestampType) % 999983), count(nested_struct.ac.aca), sum(LongType) FROM '"
                        + desk.directory().resolve("a.parquet") + "'");
        assertThat(desk.rows("SELECT sum(" + micros("timestamp_type")
                        + " % 999983), count(nested_struct.ac.aca), sum(long_type) FROM $t"))
                .isEqualTo(inFile);
    }
}
