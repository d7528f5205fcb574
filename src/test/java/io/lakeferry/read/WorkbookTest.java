package io.lakeferry.read;

import static io.lakeferry.read.Book.column;
import static io.lakeferry.read.Book.number;
import static io.lakeferry.read.Book.row;
import static io.lakeferry.read.Book.styled;
import static io.lakeferry.read.Book.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.read.format.Limits;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest {
    private static final String EMPTY = "<c s='1'/>";
    private static final String HEADER = row(text("id"), text("v"));

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            0; 41800000.009999998;  DECIMAL(18,2) / 41800000.01
            0; 0.30000000000000004; DECIMAL(38,17) / 0.30000000000000004
            0; 7.0000000000000007E-2; DECIMAL(18,2) / 0.07
            0; 2E+23;               DECIMAL(38,0) / 200000000000000000000000
            0; 9007199254740993;    BIGINT / 9007199254740993
            0; 12.0;                BIGINT / 12
            0; 1.234;               DECIMAL(18,3) / 1.234
            1; 1;                   DATE / 1900-01-01
            1; 59;                  DATE / 1900-02-28
            1; 61;                  DATE / 1900-03-01
            1; 46023;               DATE / 2026-01-01
            1; 46023.75;            TIMESTAMP / 2026-01-01T18:00:00
            2; 46023.999999999993;  TIMESTAMP / 2026-01-02T00:00:00
            3; 0.17638888888888887; STRING / 04:14:00
            3; 0;                   STRING / 00:00:00
            3; 0.50000142361111111; STRING / 12:00:00.123
            3; 46023.5;             TIMESTAMP / 2026-01-01T12:00:00
            4; 1.5;                 STRING / 36:00:00
            4; -0.25;               STRING / -06:00:00
            """)
    void readsStoredNumbers(int style, String stored, String expected) throws IOException {
        assertThat(column(styled(style, stored)).read().table()).isEqualTo("v " + expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [$-409]d\\-mmm\\-yy;@        | DATE / 2026-01-01
            mmmm                         | DATE / 2026-01-01
            yyyy-mm-dd hh:mm:ss.000      | TIMESTAMP / 2026-01-01T00:00:00
            [mm]:ss                      | STRING / 1104552:00:00
            0.0 "days"                   | BIGINT / 46023
            #,##0 [$USD];[Red]-#,##0     | BIGINT / 46023
            General\\ \\h                | BIGINT / 46023
            0%                           | BIGINT / 46023
            """)
    void tellsDatesFromNumbersByTheirFormat(String code, String expected) throws IOException {
        assertThat(column(styled(Book.CUSTOM, 46023)).customFormat(code).read().table())
                .isEqualTo("v " + expected);
    }

    @Test
    void countsFrom1904WhereTheWorkbookSaysSo() throws IOException {
        assertThat(column(styled(Book.DATE, 0), styled(Book.DATE, 60))
                        .settings("<workbookPr date1904='1'/>")
                        .read()
                        .table())
                .isEqualTo("v DATE / 1904-01-01 / 1904-03-01");
    }

    @ParameterizedTest
    @CsvSource({"60", "0", "-1", "3000000", "1E+300"})
    void refusesDaysThatDoNotExist(String stored) throws IOException {
        assertThat(column(styled(Book.DATE, stored)).read().refusal()).contains("line 2, column v", "#DATE " + stored);
    }

    @Test
    void readsTextsAsTheyAre() throws IOException {
        Book book = column("<c t='s'><v>0</v></c>", "<c t='s'><v>1</v></c>", "<c t='s'><v>2</v></c>")
                .strings(
                        "<si><t>123</t></si><si><r><t>a &amp;</t></r><r><t xml:space='preserve'> b</t></r><rPh><t>x</t></rPh></si>"
                                + "<si><t>c_x0009_d_x005F_x0041_</t></si>");
        assertThat(book.read().table()).isEqualTo("v STRING / 123 / a & b / c\td_x0041_");
        assertThat(column(text("123"), text("456")).read().table()).isEqualTo("v STRING / 123 / 456");
        assertThat(column("<c t='s'><v>3</v></c>").read().refusal()).contains("damaged workbook");
    }

    @Test
    void readsTheStoredResultsOfFormulas() throws IOException {
        String zero = "<c><f>A1-A1</f><v>0</v></c>";
        assertThat(column("<c><f>1+1</f><v>2</v></c>", zero).read().table()).isEqualTo("v BIGINT / 2 / 0");
        assertThat(column("<c t='b'><f>1=1</f><v>1</v></c>").read().table()).isEqualTo("v BOOLEAN / true");
        assertThat(column("<c><f>1+1</f><v/></c>").read().refusal()).contains("line 2", "=1+1", "never stored");
        assertThat(column(zero).settings("<calcPr fullCalcOnLoad='1'/>").read().refusal())
                .contains("never stored");
    }

    @Test
    void takesErrorCellsForBadRows() throws IOException {
        Book book = column(number(1), "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>");
        assertThat(book.read().refusal()).contains("a.xlsx, line 3, column v", "#DIV/0!");
        assertThat(book.read("maxRejects=1").result().rejected()).isEqualTo(1);
        assertThat(book.read("nullIf=#DIV/0!").table()).isEqualTo("v BIGINT / 1 / null");
    }

    @Test
    void leavesMissingCellsNullAndNamesColumnsWithoutAHeader() throws IOException {
        Book book = new Book()
                .sheet("S", HEADER, row(number(1)), "<row r='5'><c r='B5'><v>2</v></c><c r='D5'><v>3</v></c></row>");
        assertThat(book.read().table()).isEqualTo("id BIGINT, v BIGINT, column_4 BIGINT / 1|null|null / null|2|3");
    }

    @Test
    void findsATableThatStartsBelowATitleInTheSecondColumn() throws IOException {
        Book book = new Book()
                .sheet(
                        "S",
                        row(EMPTY, text("Sales")),
                        row(EMPTY, text("id"), text("v")),
                        row(EMPTY, number(1), text("a")),
                        row(EMPTY, number(2), text("b")));
        assertThat(book.read().table()).isEqualTo("id BIGINT, v STRING / 1|a / 2|b");
        assertThat(book.read().result().choices()).hasToString("{format=xlsx, sheet=S, skipRows=1, header=true}");
        assertThat(book.read("skipRows=1").table()).isEqualTo(book.read().table());
    }

    @Test
    void refusesATotalsRow() throws IOException {
        Book book = new Book().sheet("S", HEADER, row(text("a"), number(1)), row(text("Total"), number(1)), row(EMPTY));
        assertThat(book.read().refusal()).contains("line 3", "skipFooter");
        assertThat(book.read("skipFooter=1").result().rows()).isEqualTo(1);
    }

    @Test
    void neverPicksAmongSheetsWithData() throws IOException {
        Book book = new Book()
                .sheet("Cover", row(EMPTY))
                .sheet("3", row(text("a")), row(number(1)))
                .sheet("Two", row(text("b")), row(number(2)));
        assertThat(book.read().refusal())
                .contains("\"3\", \"Two\"", "Set sheet")
                .doesNotContain("Cover");
        assertThat(book.read("sheet=two").table()).isEqualTo("b BIGINT / 2");
        assertThat(book.read("sheet=2").table()).isEqualTo("a BIGINT / 1");
        assertThat(book.read("sheet=3").table()).isEqualTo("a BIGINT / 1");
        assertThat(book.read("sheet=4").refusal()).contains("no sheet \"4\"", "\"Cover\"");
    }

    @Test
    void readsAHiddenSheetOnlyByName() throws IOException {
        Book book = new Book().sheet("_lists", row(text("a")), row(number(1)));
        assertThat(book.read().refusal()).contains("\"_lists\" (hidden)");
        book.sheet("Data", row(text("b")), row(number(2)));
        assertThat(book.read().table()).isEqualTo("b BIGINT / 2");
        assertThat(book.read().notes()).contains("_lists");
        assertThat(book.read("sheet=_lists").table()).isEqualTo("a BIGINT / 1");
    }

    @Test
    void refusesCellsThatWouldOverwriteOthers() throws IOException {
        assertThat(new Book().sheet("S", HEADER, "<row r='1'/>").read().refusal())
                .contains("row 1 follows row 1");
        assertThat(new Book()
                        .sheet("S", HEADER, row(number(1), "<c r='A2'/>"))
                        .read()
                        .refusal())
                .contains("out of order");
    }

    @Test
    void refusesTheRowBelowAMergedHeader() throws IOException {
        Book book = new Book()
                .sheet(
                        "S",
                        Book.row(Book.text("Region"), Book.text("Sales")),
                        Book.row("<c/>", Book.number(2025), Book.number(2026)),
                        Book.row(Book.text("North"), Book.number(1), Book.number(2)));
        assertThat(book.read().refusal()).contains("line 2", "second row of a header");
    }

    private static Batch readEdited(Book book, String from, String to) throws IOException {
        Object[] parts = Stream.of(book.parts())
                .map(part -> part.toString().replace(from, to))
                .toArray();
        return Batch.with().named("xlsx").readBytes(Packing.archive("zip", parts));
    }

    @Test
    void countsAStyleWithTwoFormsOnce() throws IOException {
        String general = "<xf numFmtId='0'/>";
        String twoForms = "<m:AlternateContent xmlns:m='m'><m:Choice>" + general + "</m:Choice><m:Fallback>" + general
                + "</m:Fallback></m:AlternateContent>";
        assertThat(readEdited(Book.column(Book.styled(Book.DATE, 61)), general, twoForms)
                        .table())
                .isEqualTo("v DATE / 1900-03-01");
    }

    @Test
    void namesTheLimitOnWhatItKeepsInMemory() throws IOException {
        Book book = Book.column(Book.number(1));
        int limit = Limits.WORKBOOK_ITEMS;
        assertThat(readEdited(book, "<cellXfs>", "<cellXfs>" + "<xf/>".repeat(limit))
                        .refusal())
                .contains(limit + " styles");
        assertThat(readEdited(book, "<sheets>", "<sheets>" + "<sheet r:id='s0'/>".repeat(limit))
                        .refusal())
                .contains(limit + " sheets");
        assertThat(readEdited(book, "<Relationships>", "<Relationships>" + "<Relationship/>".repeat(limit))
                        .refusal())
                .contains(limit + " parts");
    }
}
