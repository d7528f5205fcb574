package io.lakeferry.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Also what does not depend on the warehouse. */
class EmbeddedParquetTest extends ParquetContract {
    @Override
    Site site(Path directory) {
        return Site.embedded(directory);
    }

    @Override
    String micros(String timestamp) {
        return "epoch_us(" + timestamp + ")";
    }

    @Test
    void aFileThatFitsIsStagedByteForByte() {
        desk.sql("CREATE TABLE $t (id BIGINT NOT NULL, amount DECIMAL(18,4), name STRING)");
        Path file = write("a.parquet", "SELECT 1 AS Nr, 2.5 AS amount, 'x' AS secret");

        desk.with("STAGE_KEEP", "true")
                .load("a.parquet", "rename=Nr:id", "exclude=secret")
                .ok("The file lacks name");

        assertThat(desk.site().staged())
                .filteredOn(name -> name.endsWith(".parquet"))
                .singleElement()
                .satisfies(name -> assertThat(desk.directory().resolve(".lakeferry/stage/" + name))
                        .hasSameBinaryContentAs(file));
        assertThat(desk.rows("SELECT id, amount FROM $t")).containsExactly("1|2.5000");
    }

    @Test
    void otherSchemasAndCsvGoToLaterBatches() {
        write("in/1.parquet", "SELECT 1::BIGINT AS id");
        desk.write("in/2.csv", "id\n2\n");
        write("in/3.parquet", "SELECT 3::SMALLINT AS id");
        write("in/4.parquet", "SELECT 4::BIGINT AS id");
        write("in/5.parquet", "SELECT 5 AS id, 6 AS surprise");

        desk.load("in", "schemaChange=fail").failed("5.parquet: the table has no column for \"surprise\"");

        assertThat(desk.rows("SELECT string_agg(id::VARCHAR, ',' ORDER BY id) FROM $t GROUP BY _batch_id ORDER BY 1"))
                .containsExactly("1,4", "2", "3");
    }

    @Test
    void aCutOffOrDamagedFileFailsAlone() {
        byte[] whole =
                ParquetFiles.bytes(write("in/good.parquet", "SELECT range AS id FROM range(9000)", "COMPRESSION zstd"));
        desk.write("in/cut.parquet", Arrays.copyOf(whole, whole.length - 20));
        Arrays.fill(whole, 10, 200, (byte) 7);
        desk.write("in/damaged.parquet", whole);

        String said = desk.load("in")
                .failed(
                        "cut.parquet is a Parquet file that is cut off or damaged",
                        "damaged.parquet is a Parquet file that is cut off")
                .text();

        assertThat(said).doesNotContain("scratch");
        assertThat(desk.rows("SELECT count(*) FROM $t")).containsExactly("9000");
        assertThat(desk.directory().resolve(".lakeferry/spool")).isEmptyDirectory();
    }

    @Test
    void aFileWithoutRowsCreatesNothing() {
        write("a.parquet", "SELECT 1 AS id WHERE false");

        desk.load("a.parquet").ok("has no rows");

        assertThat(desk.rows("SELECT 1 FROM duckdb_tables() WHERE table_name = '$t'"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"trim=false", "nullIf=NA", "types=id:string"})
    void aFileIsNotDoubledWhicheverWayItWent(String option) {
        byte[] bytes = ParquetFiles.bytes(write("a.parquet", "SELECT 1 AS id"));
        desk.load("a.parquet", option).ok("1 row");

        desk.write("a.parquet", bytes);
        desk.load("a.parquet").ok("Nothing new");
        desk.write("twin.parquet", bytes);
        desk.load("twin.parquet").failed("holds the same rows as", "onResend");
        write("a.parquet", "SELECT unnest([1, 2]) AS id");
        desk.load("a.parquet").failed("has changed since it was loaded", "onResend");

        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void optionsChangeValuesByTheUsualRules() {
        write("a.parquet", """
                SELECT * FROM (VALUES (1, ' a ', '007', TIMESTAMP '2026-07-01 12:00:00', 0.1::FLOAT, [' NA']),
                    (-9, 'NA', '8', NULL, 'nan'::FLOAT, NULL), (3, 'sum', NULL, NULL, NULL, NULL)) AS v(id, word, code, seen, f, tags)""");

        desk.load("a.parquet", "nullIf=NA,-9,2", "trim=true", "types=code:int", "timezone=Europe/Oslo", "skipFooter=1")
                .ok("2 rows", "Skipped line 3");

        assertThat(types())
                .containsExactly(
                        "id INT", "word STRING", "code INT", "seen TIMESTAMP", "f FLOAT", "tags ARRAY<STRING>");
        assertThat(desk.rows(
                        "SELECT id, word, code, seen::VARCHAR AS s, f::VARCHAR AS g, tags[1] FROM $t ORDER BY code"))
                .containsExactly("1|a|7|2026-07-01 10:00:00+00|0.1| NA", "null|null|8|null|nan|null");
    }

    @Test
    void checkedValuesKeepToTheirRowsAcrossRowGroups() {
        write("a.parquet", "SELECT range AS id, [range] AS twin FROM range(200000)", "ROW_GROUP_SIZE 4096");

        desk.load("a.parquet", "types=id:int").ok();

        assertThat(desk.rows("SELECT count(DISTINCT id) FROM $t WHERE id = twin[1]"))
                .containsExactly("200000");
    }

    @Test
    void theLastOfManyColumnsIsLookedAtToo() {
        write("a.parquet", "SELECT " + "1, ".repeat(130) + "TIMESTAMP_NS '2026-01-02 00:00:00.000000001' AS id");

        desk.load("a.parquet").ok();

        assertThat(desk.ids()).containsExactly("2026-01-02 00:00:00.000000001");
    }

    @Test
    void nestedAndBinaryValuesCanBecomeText() {
        write(
                "a.parquet",
                "SELECT {'a': [1234567890123456.78], 'b': '\\xFF'::BLOB, 't': DATE '2026-01-02'} AS s, '\\xFF'::BLOB AS b, 0.5::DECIMAL(2,2) AS d");

        desk.load("a.parquet", "types=text").ok("\"s\" is read as JSON text", "\"b\" is read as Base64 text");

        assertThat(desk.rows("SELECT s, b, d FROM $t"))
                .containsExactly("{\"a\":[1234567890123456.78],\"b\":\"/w==\",\"t\":\"2026-01-02\"}|/w==|0.50");
    }

    @Test
    void aLaterFilesNanosecondsMakeANewColumnText() {
        write("in/a.parquet", "SELECT TIMESTAMP_NS '2026-01-02 00:00:00' AS t");
        write("in/b.parquet", "SELECT TIMESTAMP_NS '2026-01-02 00:00:00.000000001' AS t");

        desk.load("in").ok("2 files");

        assertThat(desk.rows("SELECT t FROM $t ORDER BY 1"))
                .containsExactly("2026-01-02 00:00:00", "2026-01-02 00:00:00.000000001");
    }

    @Test
    void timesThatATableCannotHoldAreBadRows() {
        desk.sql("CREATE TABLE $t (t TIMESTAMP, d DATE, ds DATE[])");
        write("finer.parquet", "SELECT TIMESTAMP_NS '2026-01-02 00:00:00.000000001' AS t");
        write("endless.parquet", "SELECT DATE 'infinity' AS d");
        write("nested.parquet", "SELECT [DATE 'infinity'] AS ds");

        desk.load("*.parquet")
                .failed("is finer than the microseconds", "\"infinity\" is not a date", "outside the years 1 to 9999");

        assertThat(desk.rows("SELECT * FROM $t")).isEmpty();
    }

    @Test
    void earlyDatesInSparksOldCalendarAreRefused() {
        String old = "KV_METADATA {'org.apache.spark.version': '2.4.8'}";
        write("early.parquet", "SELECT DATE '1500-03-01' AS id", old);
        write("late.parquet", "SELECT DATE '1582-10-15' AS id", old);

        desk.load("*.parquet").failed("early.parquet: column \"id\" has dates before 1582");

        assertThat(desk.ids()).containsExactly("1582-10-15");
    }

    @Test
    void aDecimalBeyond38DigitsBecomesItsExactText() throws IOException {
        Path file = write(
                "a.parquet", "SELECT unnest([-12345678901234567890123456789012345.678, NULL])::DECIMAL(38,3) AS id");
        // DuckDB cannot write one, so the precision in the footer is raised from 38 to 39.
        List<String> precisions = List.of("\u0015\u0006\u0015L", "\u0015\u0006\u0015N");
        Files.writeString(
                file, Files.readString(file, ISO_8859_1).replace(precisions.get(0), precisions.get(1)), ISO_8859_1);

        desk.load("a.parquet").ok();

        assertThat(types()).containsExactly("id STRING");
        assertThat(desk.ids()).containsExactly("-12345678901234567890123456789012345.678", "null");
    }

    @Test
    void aColumnThatCannotBeReadIsNamed() {
        write("a.parquet", "SELECT 1 AS id, {'a': 1}::VARIANT AS v");

        desk.load("a.parquet").failed("column \"v\" holds VARIANT values", "exclude");
        desk.load("a.parquet", "exclude=v").ok("1 row");
    }
}
