package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaChangeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint        | 10.125               | DECIMAL(23,3)
            int           | 1.50                 | DECIMAL(18,2)
            tinyint       | 300                  | BIGINT
            int           | -3000000000          | BIGINT
            bigint        | 9223372036854775808  | DECIMAL(20,0)
            decimal(18,2) | 0.1255               | DECIMAL(20,4)
            decimal(5,2)  | 1234.5               | DECIMAL(18,2)
            decimal(18,2) | 12345678901234567.25 | DECIMAL(23,2)
            float         | 0.123456789012       | DOUBLE
            date          | 2027-01-02 10:30:00  | TIMESTAMP_NTZ
            """)
    void widensForAValueThatNeedsIt(String type, String value, String wider) {
        String file = "id,v\n1," + value + "\n";

        assertThat(evolving("v:" + type).read(file).table()).isEqualTo("id INT, v " + wider + " / 1|" + value);
        assertThat(Batch.with().into("id:int", "v:" + type).read(file).refusal())
                .contains("line 2, column v", "schemaChange=evolve", wider);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint        | N/A
            bigint        | 007
            bigint        | 007.5
            bigint        | 12E30
            bigint        | 0.1234567890123456789
            bigint        | 1e-300
            decimal(38,2) | 1.125
            double        | 0.12345678901234567890123
            varchar(2)    | abc
            boolean       | 2
            date          | 2027-01-02T10:30:00+01:00
            date          | 2027-01-02 10:30:00.123456789
            """)
    void neverWidensAtALoss(String type, String value) {
        assertThat(evolving("v:" + type).read("id,v\n1," + value + "\n").refusal())
                .contains("line 2, column v")
                .doesNotContain("schemaChange");
    }

    @Test
    void valuesThatFitChangeNothing() {
        assertThat(evolving("v:int").read("id,v\n1,5.00\n").table()).isEqualTo("id INT, v INT / 1|5");
    }

    @Test
    void oneTypeHoldsAllFilesAndKeepsNotNull() {
        Batch batch = evolving("v:int!")
                .inBlocksOf(32)
                .read("id,v\n" + "1,2\n".repeat(50) + "2,0.25\n" + "1,2\n".repeat(50), "id,v\n3,1234567890123456\n");

        assertThat(batch.table()).startsWith("id INT, v DECIMAL(22,2) /").contains("2|0.25", "3|1234567890123456");
        assertThat(batch.ready.columns().get(1).nullable()).isFalse();
    }

    @Test
    void aRejectedRowOrAFailedFileWidensNothing() {
        assertThat(Batch.with("maxRejects=1")
                        .into("v:int", "id:int")
                        .evolving()
                        .read("v,id\n1.5,x\n2,2\n")
                        .table())
                .isEqualTo("v INT, id INT / 2|2");
        assertThat(evolving("v:int").read("id,v\n1,1.5\nx,1\n", "id,v\n2,2\n").loaded())
                .isEqualTo("id INT, v INT / 2|2");
    }

    @Test
    void aFileFailsIfNoOneTypeHoldsItAndThoseBefore() {
        Batch batch = evolving("v:int").read("id,v\n1,0." + "1".repeat(20) + "\n", "id,v\n2," + "1".repeat(20) + "\n");

        assertThat(batch.refusal())
                .startsWith("b.csv, column v: the values need 20 digits before the point and 20 after");
        assertThat(batch.columns()).isEqualTo("id INT, v DECIMAL(30,20)");
    }

    @Test
    void typesSetsTheLimit() {
        assertThat(declared("decimal(12,2)").read("v\n1.5\n").table()).isEqualTo("v DECIMAL(12,2) / 1.5");
        assertThat(declared("decimal(12,2)").read("v\n1.2345\n").refusal()).contains("would be rounded");
        assertThat(declared("int").read("v\n1.5\n").refusal()).contains("would be rounded");
    }

    @Test
    void anAmbiguousMarkWidensOnlyOnceItIsSettled() {
        assertThat(evolving("v:bigint").read("id;v\n1;1,234\n").refusal()).contains("decimalSeparator");
        assertThat(evolving("v:bigint").read("id;v\n1;1,234\n2;1,000,000\n").table())
                .isEqualTo("id INT, v BIGINT / 1|1234 / 2|1000000");
        assertThat(evolving("v:bigint").read("id;v\n1;1,234\n2;1,5\n").table())
                .isEqualTo("id INT, v DECIMAL(23,3) / 1|1.234 / 2|1.5");
    }

    @Test
    void aNewColumnIsTypedFromAllFiles() {
        assertThat(evolving()
                        .read("id,Unit Price,code\n1,5,1\n", "id,Unit Price,code\n2,5.25,007\n")
                        .table())
                .isEqualTo("id INT, unit_price DECIMAL(18,2), code STRING / 1|5|1 / 2|5.25|007");
        assertThat(Batch.with().into("id:int").read("id,more\n1,2\n").refusal())
                .contains("more", "schemaChange=evolve");
    }

    @Test
    void aNewColumnGetsANameOfItsOwnThatTheNextFileFinds() {
        String file = "id,total,Total,_batch_id\n1,2,3,x\n";
        String first = evolving("Total:int").read(file).table();

        assertThat(first).isEqualTo("id INT, total_3 BIGINT, Total INT, batch_id STRING / 1|2|3|x");
        assertThat(evolving("Total:int", "total_3:bigint", "batch_id:string")
                        .read(file)
                        .table())
                .isEqualTo(first);
        assertThat(Batch.with("rename=v:id")
                        .into("id:int")
                        .evolving()
                        .read("v,id\n1,2\n")
                        .refusal())
                .contains("two fields");
    }

    @Test
    void aFileThatLacksAndBringsColumnsFails() {
        assertThat(evolving("amount:int").read("id,amout\n1,2\n").refusal()).contains("amout", "amount", "ALTER TABLE");
        assertThat(evolving("amount:int").read("{\"id\":1,\"amout\":2}\n").refusal())
                .contains("amout", "amount");
        assertThat(ParquetBatch.read(folder, evolving("amount:int"), "SELECT 1 id, 2 amout").failures)
                .singleElement()
                .asString()
                .contains("amout", "amount");
    }

    @Test
    void aJsonKeyThatComesLateIsNotLacking() {
        Batch batch = evolving("v:int").inBlocksOf(10).read("{\"id\":1,\"w\":2}\n{\"id\":2}\n{\"id\":3,\"v\":4}\n");

        assertThat(batch.table()).isEqualTo("id INT, w BIGINT, v INT / 1|2|null / 2|null|null / 3|null|4");
    }

    @Test
    void parquetWidensOnlyForItsValues() {
        String small = "SELECT 1 id, 5::BIGINT v, [1] tags";
        String large = "SELECT 2 id, 5000000000 v, [2] tags";

        assertThat(ParquetBatch.read(folder, evolving("v:int"), small).loaded())
                .isEqualTo("id INT, v INT, tags ARRAY<INT> / 1|5|[1]");
        ParquetBatch batch = ParquetBatch.read(folder, evolving("v:int"), small, large, small);
        assertThat(batch.loaded())
                .isEqualTo("id INT, v BIGINT, tags ARRAY<INT> / 1|5|[1] / 2|5000000000|[2] / 1|5|[1]");
        assertThat(ParquetBatch.read(folder, Batch.with().into("v:int"), "SELECT 5000000000 v").failures)
                .singleElement()
                .asString()
                .contains("schemaChange=evolve");
    }

    @Test
    void parquetWidensDecimalsFloatsAndDates() {
        Batch table = evolving("d:decimal(9,2)", "f:float", "t:date");
        String file = "SELECT 1 id, 1.125 d, 0.123456789012::DOUBLE f, TIMESTAMP '2027-01-02 10:30:00' t";

        assertThat(ParquetBatch.read(folder, table, file).loaded())
                .isEqualTo(
                        "id INT, d DECIMAL(18,3), f DOUBLE, t TIMESTAMP_NTZ / 1|1.125|0.123456789012|2027-01-02 10:30:00");
    }

    private static Batch declared(String type) {
        return Batch.with("types=v:" + type).into("v:int").evolving();
    }

    private static Batch evolving(String... columns) {
        return Batch.with().into(ArrayUtils.addFirst(columns, "id:int")).evolving();
    }
}
