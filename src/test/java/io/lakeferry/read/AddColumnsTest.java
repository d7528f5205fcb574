package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.load.ParquetFiles;
import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddColumnsTest {
    private static final String FILE = "id,v\n1,x\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.{p}.csv                        | {p}     | eu.csv                   | STRING    | eu
            a.{p}.csv                        | {p}     | 20270102.csv             | BIGINT    | 20270102
            a.{p}.csv                        | {p}     | 007.csv                  | STRING    | 007
            a.{p}.*                          | {p}     | 2027-01-02.csv           | DATE      | 2027-01-02
            *.{p:yyyyMMdd}*                  | {p}     | 202701021530.csv         | DATE      | 2027-01-02
            ?.{p:dd_MM_yy}_{q}.csv           | {p}     | 01_02_27_eu.csv          | DATE      | 2027-02-01
            a.{p:yyyyMMdd'T'HHmm}.csv        | {p}     | 20270102T1530.csv        | TIMESTAMP | 2027-01-02T15:30:00
            {y}/{m}/{d}.csv                  | {y}-{m}-{d} | in/2027/01/02.csv    | DATE      | 2027-01-02
            a.({p}).csv                      | x {p}   | ($1\\).csv               | STRING    | x $1\\
            """)
    void fillsAColumnFromTheName(String pattern, String template, String ending, String type, String value) {
        Batch batch = Batch.with("namePattern=" + pattern, "addColumns.more=" + template);

        assertThat(batch.named(ending).read(FILE).table())
                .isEqualTo("id BIGINT, v STRING, more " + type + " / 1|x|" + value);
    }

    @Test
    void aCompactDateFillsAColumnThatIsKnownToHoldDates() {
        assertThat(dated("types=day:date").read(FILE).table()).endsWith("day DATE / 1|x|2027-01-02");
        for (String format : new String[] {"dd/MM/yyyy", "yyyy-dd-MM"}) {
            assertThat(dated("dateFormat=" + format)
                            .into("id:int", "v:string", "Day:date")
                            .read(FILE)
                            .table())
                    .endsWith("Day DATE / 1|x|2027-01-02");
        }
    }

    @Test
    void addedValuesPassTheValueRules() {
        assertThat(Batch.with("addColumns.n=EU")
                        .into("id:int", "v:string", "n:int")
                        .read(FILE)
                        .refusal())
                .contains("column n: \"EU\" is not a number");
        assertThat(Batch.with("addColumns.n=").keyedBy("n").read(FILE).refusal())
                .contains("column n", "key needs one");
        assertThat(Batch.with("addColumns.n=1")
                        .into("id:int", "v:string")
                        .read(FILE)
                        .refusal())
                .contains("schemaChange");
        assertThat(Batch.with("addColumns.n=1.5")
                        .into("id:int", "v:string", "n:int")
                        .evolving()
                        .keyedBy("n")
                        .read(FILE)
                        .table())
                .endsWith("n DECIMAL(18,1) / 1|x|1.5");
    }

    @Test
    void anAddedValueProvesNothingAboutTheFile() {
        assertThat(Batch.with("addColumns.version=1.5").read("id;v\n1;1.234\n").refusal())
                .contains("decimalSeparator");
    }

    @Test
    void aNewAddedColumnCastsNoDoubtOnAHeader() {
        Batch batch = Batch.with("addColumns.n=1").into("id:int").evolving().replacing();

        assertThat(batch.read("id\n").result().rows()).isZero();
    }

    @Test
    void everyBlockGetsTheValues() {
        Batch batch = Batch.with("addColumns.region=E,U").inBlocksOf(32).read("{\"id\":1}\n".repeat(200));

        assertThat(batch.values()).hasSize(200).allMatch(row -> row.get(1).equals("E,U"));
    }

    @Test
    void aNameThatDoesNotFitFailsItsFile() {
        assertThat(dated().named("csv").read(FILE).refusal()).startsWith("a.csv: the name does not fit namePattern=");
        assertThat(Batch.with("namePattern=a.{d:yyyyMMdd}", "addColumns.d={d}")
                        .named("20270230")
                        .read(FILE)
                        .refusal())
                .contains("\"20270230\" is no such date");
    }

    @Test
    void aClashFailsUnlessTheFilesColumnIsLeftOut() {
        assertThat(Batch.with("addColumns.V=1").read(FILE).refusal()).contains("of its own", "exclude");
        assertThat(Batch.with("addColumns.v=1", "exclude=v", "types=v:int")
                        .read(FILE)
                        .table())
                .isEqualTo("id BIGINT, v INT / 1|1");
    }

    @Test
    void otherAddedValuesMakeOtherRows() {
        String hash = dated().read(FILE).result().digest().hash();

        assertThat(dated().named("20270102.txt").read(FILE).result().digest().hash())
                .isEqualTo(hash);
        assertThat(dated().named("20270103.csv").read(FILE).result().digest().hash())
                .isNotEqualTo(hash);
    }

    @Test
    void aFileMayGrowAfterAColumnWasAdded() {
        Batch before = Batch.with().read(FILE);

        assertThat(Batch.with("addColumns.n=5")
                        .after(before)
                        .read(FILE + "2,y\n")
                        .table())
                .endsWith("n BIGINT / 2|y|5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            addColumns.d={date}       | trim=true             | no part of namePattern
            addColumns.d={day}        | namePattern={date}    | no part of namePattern
            addColumns.d={d:yyyyMMdd} | namePattern={d}       | no part of namePattern
            trim=true                 | namePattern={date}    | only with addColumns
            addColumns.d={d}          | namePattern={d}{d}    | only once
            addColumns.d={d}          | namePattern={d        | write a part as
            addColumns.d={d}          | namePattern={d:mm}    | yyyy for the year
            addColumns._batch_id=1    | trim=true             | a name of its own
            addColumns.a_b=1          | addColumns.aB=2       | a name of its own
            """)
    void refusesWrongOptions(String one, String other, String advice) {
        assertThatThrownBy(() -> Batch.with(one, other).options().validate())
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining(advice);
    }

    @Test
    void parquetGetsThemAndTheyStayText() {
        Batch options =
                Batch.with("namePattern={n}.parquet", "addColumns.code=0x{n}'); --", "addColumns.day=2027-01-02");
        ParquetBatch batch = ParquetBatch.read(folder, options.keyedBy("day").numbered(), "SELECT 1 id", "SELECT 2 id");

        assertThat(batch.loaded())
                .isEqualTo("id INT, code STRING, day DATE / 1|0xa'); --|2027-01-02|1 / 2|0xb'); --|2027-01-02|1");
    }

    @Test
    void parquetTypesThemFromAllFilesOfABatch() {
        Desk desk = Desk.embedded(folder);
        ParquetFiles.write(desk, "in/+1.50.parquet", "SELECT 1 id");
        ParquetFiles.write(desk, "in/eu.parquet", "SELECT 2 id");

        desk.load("in", "namePattern={shop}.parquet", "addColumns.shop={shop}").ok();

        assertThat(desk.rows("SELECT id, shop FROM $t ORDER BY 1")).containsExactly("1|+1.50", "2|eu");
    }

    @Test
    void parquetFillsAnExistingTableBesideCheckedColumns() {
        Batch options = Batch.with("addColumns.day=20270102", "skipFooter=1").into("id:int", "day:date");

        assertThat(ParquetBatch.read(folder, options, "SELECT range id FROM range(2)")
                        .loaded())
                .isEqualTo("id INT, day DATE / 0|2027-01-02");
        assertThat(ParquetBatch.read(folder, options, "SELECT 1 id, 2 AS day").failures)
                .singleElement()
                .asString()
                .contains("of its own");
        assertThat(ParquetBatch.read(folder, dated(), "SELECT 1 id").failures)
                .singleElement()
                .asString()
                .contains("namePattern");
    }

    private static Batch dated(String... options) {
        return Batch.with(ArrayUtils.addAll(options, "namePattern=a.{date}.*", "addColumns.day={date}"))
                .named("20270102.csv");
    }
}
