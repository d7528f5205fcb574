package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.read.format.Limits;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    private static final String TABLE = "id BIGINT, v STRING / 1|a / 2|b";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,v\n1,a\n2,b",
                "id,v\r\n1,a\r\n2,b\r\n",
                "id,v\r1,a\r2,b\r",
                "id;v\n1;a\n2;b\n",
                "id\tv\n1\ta\n2\tb\n",
                "id|v\n1|a\n2|b\n",
                "\uFEFFid,v\n1,a\n2,b\n",
                "sep=:\nid:v\n1:a\n2:b\n",
                "\"id\";\"v\"\n\"1\";\"a\"\n\"2\";\"b\"\n",
                "Report\n\nid,v\n1,a\n2,b\n",
                "Sales, March;\n;\nid;v\n1;a\n\n2;b\n;\n",
                "\n\n ID , V \n1,a\n  \n2,b\n\n\n",
                "id,v,,\n1,a,,\n2,b,,\n",
                "id,v,\n1,a\n2,b\n",
                "id,v\n1,a,\n2,b,\n",
                ",id,v\n,1,a\n,2,b\n"
            })
    void findsTheTable(String file) {
        assertThat(Batch.with().read(file).table()).isEqualTo(TABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "UTF-8"})
    void believesAByteOrderMark(String charset) {
        byte[] file = "\uFEFFid,v\n1,é🏿\n".getBytes(Charset.forName(charset));
        assertThat(Batch.with("encoding=windows-1252").readBytes(file).table()).endsWith("1|é🏿");
    }

    @Test
    void namesTheLineOfBytesInAnotherEncoding() {
        byte[] file = ("id,v\n" + "1,\"a\nb\"\n".repeat(30_000) + "2,café\n").getBytes(StandardCharsets.ISO_8859_1);
        assertThat(Batch.with().readBytes(file).refusal()).contains("line 60002", "encoding");
        assertThat(Batch.with("encoding=latin1").readBytes(file).table()).endsWith("2|café");
        assertThat(Batch.with()
                        .readBytes("id,v\n1,a\n".getBytes(StandardCharsets.UTF_16LE))
                        .refusal())
                .contains("encoding");
    }

    @Test
    void followsDialectOptions() {
        assertThat(Batch.with("delimiter=;;").read("a;;b\nx;y;;\"z;;\"\n").table())
                .endsWith("x;y|z;;");
        assertThat(Batch.with("quote='").read("a,b\n'x,''y',\"z\"\n").table()).endsWith("x,'y|\"z\"");
        assertThat(Batch.with("quote=none").read("a,b\n\"x,y\"\n").table()).endsWith("\"x|y\"");
        assertThat(Batch.with("escape=\\")
                        .read("a,b,c\n\"x\\\"y\\\\\",p\\,q,\\N\n")
                        .table())
                .endsWith("x\"y\\|p,q|\\N");
        assertThat(Batch.with("skipRows=2")
                        .read("\"stray, quote\r\nx,y,z\nid,v\n1,a\n2,b\n")
                        .table())
                .isEqualTo(TABLE);
        assertThat(Batch.with("header=false", "columns=id,v").read("1,a\n2,b\n").table())
                .isEqualTo(TABLE);
        assertThat(Batch.with("header=true", "columns=id,v")
                        .read("x,y\n1,a\n2,b\n")
                        .table())
                .isEqualTo(TABLE);
        assertThat(Batch.with("header=false").read("1,\n").table())
                .isEqualTo("column_1 BIGINT, column_2 STRING / 1|null");
    }

    @Test
    void keepsARecordThatEndsInAFieldWithALoneCarriageReturn() {
        assertThat(Batch.with().read("id,v\n1,\"a\rb\"\n2,c\n").table()).endsWith("1|a\rb / 2|c");
    }

    @Test
    void reportsWhatItSkips() {
        String notes = Batch.with("skipFooter=1")
                .read("Report\n\nid,v\n1,a\n,\n2,b\nend\n\n")
                .notes();
        assertThat(notes)
                .contains(
                        "line 1 as a title: \"Report\"",
                        "1 line without data",
                        "2 empty rows",
                        "line 7 (skipFooter): \"end\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        a,b/1,2/3,4,5/6,7,8/9,10,11 | line 3 | 3 fields
        a,b,c/1,2,3/4,5 | line 3 | 2 fields
        name,note/Ann,x/Smith, John, | line 3 | 3 fields
        name/Ann/Bob/Smith, John/Carl | line 4 | delimiter
        a,b/1,"x/y/2,z | line 2 | never closes
        a,b/1,"x/y"z | line 3 | opens on line 2
        a,b/1/2,"x | line 2 | 1 field
        a,b/1,2/a,b/3,4 | line 3 | repeats the header
        1,Ann/2,Bob | line 1 | header=false
        betrag/1,5/2,5 | line 2 | looks like data
        a,b;c/x,y;z | a.csv | delimiter
        item,n/a,1/b,2/Total,3 | line 4 | skipFooter=1
        item,n/a,1.5/b,2/,3.5 | line 4 | skipFooter=1
        """)
    void refusesAndNamesTheLine(String file, String line, String advice) {
        assertThat(Batch.with().read(file.replace('/', '\n')).refusal()).contains(line, advice);
    }

    @Test
    void loadsTotalsOnlyWhenToldOrWhereTheyAreACategory() {
        assertThat(Batch.with("skipFooter=0")
                        .read("item,n\na,1\nTotal,1\n")
                        .result()
                        .rows())
                .isEqualTo(2);
        assertThat(Batch.with().read("sex,n\nF,1\nTotal,1\nF,2\nTotal,2\n").notes())
                .contains("2 rows labelled as totals", "line 3");
        assertThat(Batch.with().read("item,n\na,1\nb,2\nc,4\nAll,7\n").notes()).contains("Line 5 holds the sum");
    }

    @Test
    void pointsToOptionsThatAFileSeemsToNeed() {
        assertThat(Batch.with().read("id, v\n1, a\n").notes()).contains("trim=true");
        assertThat(Batch.with().read("id~v\n1~a\n").notes()).contains("one column", "delimiter");
        assertThat(Batch.with()
                        .read("n,day\n$5.00,1/2/26\n$6.00,1/3/26\n")
                        .ready
                        .warnings())
                .satisfiesExactly(
                        money -> assertThat(money).contains("types=n:decimal"),
                        day -> assertThat(day).contains("dateFormat"));
    }

    @Test
    void seesNoSumInAColumnOfText() {
        String words = IntStream.range(0, 12).mapToObj(i -> "x,word" + i + "\n").collect(Collectors.joining());
        assertThat(Batch.with().read("k,v\nx,1\nx,2\n" + words + ",3\n").notes())
                .isEqualTo(
                        "Loaded line 16, whose first cell is empty unlike most. If it holds totals, set skipFooter=1.");
    }

    @Test
    void takesYearsAndDatesAboveNumbersAsNames() {
        assertThat(Batch.with().read("land,2025,2026\nNO,1,2\n").columns())
                .isEqualTo("land STRING, 2025 BIGINT, 2026 BIGINT");
        assertThat(Batch.with().read("land,2026-01-31\nNO,1\n").columns()).isEqualTo("land STRING, 2026_01_31 BIGINT");
    }

    @Test
    void readsAnEmptyLineOfOneColumnAsNull() {
        Batch batch = Batch.with().read("n\n\n1\n\n\n2\n\n");
        assertThat(batch.table()).isEqualTo("n BIGINT / null / 1 / null / null / 2");
        assertThat(batch.notes()).contains("3 empty lines as NULL", "1 empty row at the end");
        assertThat(Batch.with().into("n:INT!").read("n\n1\n\n2\n").refusal()).contains("line 3", "NOT NULL");
    }

    @Test
    void keepsAColumnWithoutANameHoweverLateItIsFilled() {
        assertThat(Batch.with().read(",v\n0,a\n").table()).isEqualTo("column_1 BIGINT, v STRING / 0|a");
        assertThat(Batch.with()
                        .read("id,v,\n" + "1,a,\n".repeat(100) + "2,b,late\n")
                        .table())
                .startsWith("id BIGINT, v STRING, column_3 STRING / 1|a|null")
                .endsWith("2|b|late");
    }

    @Test
    void statesItsLimits() {
        String longest = "x".repeat(Limits.RECORD_CHARS - 2);
        assertThat(Batch.with().read("id,v\r\n1," + longest + "\r\n2,b\r\n").values())
                .containsExactly(List.of("1", longest), List.of("2", "b"));
        assertThat(Batch.with().read("id,v\n1,a\n2,xxxx" + longest + "\n").refusal())
                .contains("line 3", "4000000");
        assertThat(Batch.with()
                        .read("id,v\n1,\"a\n" + "2,b\n".repeat(1_100_000))
                        .refusal())
                .contains("line 2", "quote", "4000000");
        assertThat(Batch.with().read("c,".repeat(Limits.COLUMNS) + "c\n").refusal())
                .contains("5000 columns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Region,Sales,,Cost,\n,2025,2026,2025,2026\nNorth,1,2,3,4\n",
                "Region,Sales,Sales\nName,Q1,Q2\nNorth,1,2\n"
            })
    void refusesTheSecondRowOfAHeader(String file) {
        assertThat(Batch.with().read(file).refusal()).contains("line 2", "second row of a header", "skipRows");
        assertThat(Batch.with("header=true").read(file).result().rows()).isEqualTo(2);
        assertThat(Batch.with("skipRows=2", "header=false").read(file).result().rows())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name,,Address,\nFirst,Last,Street,City\nAnn,Lee,Main,Oslo\n",
                "item,weight,price\n,kg,EUR\na,1,2\n",
                "Region,Sales,Cost\n,2025,2026\nNorth,1,2\n"
            })
    void reportsWhatMayBeTheSecondRowOfAHeader(String file) {
        assertThat(Batch.with("types=text").read(file).notes()).contains("line 2", "second row of a header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name,from,to\nAnn,2020,2021\nBob,2019,2024\n", "name,code\nAnn,A1\nBob,12\nCarl,B2\n"})
    void seesNoHeaderInWordsAndYearsLikeThoseBelow(String file) {
        assertThat(Batch.with().read(file).notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFFk,v\na,b\n", "\uFEFF\"k\",\"v\"\r\na,b\r\n"})
    void findsTheHeaderOfAJoinedFileBehindItsByteOrderMark(String file) {
        assertThat(Batch.with().read(file + file).refusal()).contains("line 3", "repeats the header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"  Total,,9", " ,Total,9"})
    void findsIndentedTotals(String last) {
        assertThat(Batch.with().read("k,v,n\na,x,1\nb,y,5\n" + last).refusal()).contains("line 4", "skipFooter=1");
    }

    @Test
    void limitsWhatSkipFooterHoldsBack() {
        String file = "id,v\n" + ("1," + "x".repeat(Limits.FOOTER_CHARS / 4) + "\n").repeat(5);
        assertThat(Batch.with("skipFooter=2").read(file).result().rows()).isEqualTo(3);
        assertThat(Batch.with("skipFooter=4").read(file).refusal())
                .contains("line 5", "skipFooter", Limits.FOOTER_CHARS + " characters");
    }

    @Test
    void reportsThatSkipRowsLeftNothing() {
        assertThat(Batch.with("skipRows=5").read("id,v\n1,a\n").notes()).contains("5 lines (skipRows)", "no row");
    }
}
