package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What merge and replace ask of the reader. */
class DestinationTest {
    @TempDir
    Path folder;

    @Test
    void findsAColumnAsOtherOptionsDo() {
        Column id = new Column("order_id", ColumnType.BIGINT);
        Column share = new Column("margin_percent", ColumnType.BIGINT);
        List<Column> columns = List.of(new Column("margin_dollar", ColumnType.BIGINT), share, id);

        assertThat(Destination.find(columns, "Order ID")).contains(id);
        assertThat(Destination.find(columns, "Margin %")).contains(share);
        assertThat(Destination.find(columns, "id")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\"\"", " \t", "NA"})
    void aKeyWithoutAValueIsABadRow(String key) {
        String file = "Order ID,v\nk,a\n" + key + ",b\n";
        for (Batch batch :
                List.of(Batch.with("nullIf=NA"), Batch.with("nullIf=NA").into("order_id:string", "v:string"))) {
            assertThat(batch.keyedBy("OrderId").read(file).refusal())
                    .contains("a.csv, line 3, column order_id: ", "key needs one");
        }
    }

    @Test
    void aRowWithoutAKeyHasNoSayInTypes() {
        assertThat(Batch.with("maxRejects=1")
                        .keyedBy("id")
                        .read("v,id\n5,1\nword,\n")
                        .table())
                .isEqualTo("v BIGINT, id BIGINT / 5|1");
    }

    @Test
    void aFileWithoutTheKeyFails() {
        String lack = "has no column \"id\", which key names";

        assertThat(Batch.with().keyedBy("id").read("v,w\na,b\n").refusal()).contains(lack);
        assertThat(Batch.with()
                        .into("id:int", "v:string")
                        .keyedBy("id")
                        .read("v\na\n")
                        .refusal())
                .contains(lack);
        assertThat(Batch.with().keyedBy("id").read("{\"v\":1}\n").refusal()).contains(lack);
        assertThat(ParquetBatch.read(folder, Batch.with().keyedBy("id"), "SELECT 1 v").failures)
                .singleElement()
                .asString()
                .contains(lack);
    }

    @Test
    void aJsonKeyMayFirstComeLate() {
        Batch batch = Batch.with("maxRejects=9")
                .keyedBy("id")
                .inBlocksOf(10)
                .read("{\"v\":1}\n{\"v\":2}\n{\"v\":3,\"id\":7}\n");

        assertThat(batch.table()).isEqualTo("v BIGINT, id BIGINT / 3|7");
        assertThat(batch.result().rejected()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NULL", "''", "' '"})
    void aParquetKeyWithoutAValueIsABadRow(String key) {
        String file = "FROM (VALUES ('k', 1), (" + key + ", 2), ('m', 3)) t(id, v)";

        assertThat(ParquetBatch.read(folder, Batch.with().keyedBy("ID"), file).failures)
                .singleElement()
                .asString()
                .contains("a.parquet, line 2, column id: ", "key needs one");
        assertThat(ParquetBatch.read(
                                folder, Batch.with("maxRejects=1").keyedBy("ID").numbered(), file)
                        .loaded())
                .isEqualTo("id STRING, v INT / k|1|1 / m|3|3");
    }

    @Test
    void numbersGrowAcrossBlocksMembersAndRowsOfOneLine() throws IOException {
        byte[] csv = ("v\n" + "1\n".repeat(300)).getBytes(StandardCharsets.UTF_8);
        byte[] json = ("[" + "{\"v\":2},".repeat(299) + "{\"v\":2}]").getBytes(StandardCharsets.UTF_8);
        Batch batch = Batch.with()
                .numbered()
                .inBlocksOf(64)
                .named("zip")
                .readBytes(Packing.archive("zip", "1.csv", csv, "2.json", json, "3.csv", csv));

        assertThat(batch.columns()).isEqualTo("v BIGINT");
        assertThat(batch.values().stream().map(row -> Long.valueOf(row.get(1))).toList())
                .hasSize(900)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aParquetPartHoldsEachRowsPosition() {
        ParquetBatch batch =
                ParquetBatch.read(folder, Batch.with().numbered(), "SELECT range + 1 AS v FROM range(30000)");

        assertThat(batch.layout.fields()).hasSize(1);
        assertThat(batch.rows)
                .isEqualTo(IntStream.rangeClosed(1, 30000)
                        .mapToObj(n -> n + "|" + n)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ID,v\n", "v\n\n", "[]"})
    void aFileMayMeanToBeEmpty(String file) {
        assertThat(replacing().read(file).result().rows()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n \n", "Service Unavailable\n", "id,v,more\n"})
    void anAccidentDoesNotEmptyATable(String file) {
        assertThat(replacing().read(file).refusal())
                .startsWith("a.csv has no rows, which would take rows out of the table, but");
        assertThat(Batch.with().into("id:int", "v:string").read(file).result().rows())
                .isZero();
    }

    @Test
    void emptyJsonLinesDoNotEmptyATable() {
        assertThat(replacing().named("jsonl").read("\n").refusal()).contains("may be cut off");
    }

    private static Batch replacing() {
        return Batch.with().into("id:int", "v:string").evolving().replacing();
    }
}
