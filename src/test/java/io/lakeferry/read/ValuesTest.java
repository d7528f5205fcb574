package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.UsageFailure;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    private static String file(String values) {
        return "v,w\n"
                + Arrays.stream(values.split("~", -1))
                        .map(value -> '"' + value + "\",x\n")
                        .collect(Collectors.joining());
    }

    private static String firstColumn(Batch batch) {
        assertThat(batch.failures).isEmpty();
        return batch.values().stream().map(row -> row.get(0)).collect(Collectors.joining("~"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        0~-7~9223372036854775807~-9223372036854775808 | BIGINT | =
        9223372036854775808 | DECIMAL(38,0) | =
        5~2.75 | DECIMAL(18,2) | =
        12345678901234567.89 | DECIMAL(38,2) | =
        1.234 | DECIMAL(18,3) | =
        1,234~1,234,567 | BIGINT | 1234~1234567
        1,234.50~12,34,567.1~1'000.5 | DECIMAL(18,2) | 1234.50~1234567.1~1000.5
        1.234~1.234,5~7,25 | DECIMAL(18,2) | 1234~1234.5~7.25
        1 234~7,5 | DECIMAL(18,1) | 1234~7.5
        .5~-.5~+1.5~+3~(2.5)~4.5-~\u22126 | DECIMAL(18,1) | 0.5~-0.5~1.5~3~-2.5~-4.5~-6
        1.5e3~1e-05 | DECIMAL(18,5) | 1500~0.00001
        1~~ 2 ~ ~3 | BIGINT | 1~null~2~null~3
        01234~98765 | STRING | =
        00.11 | STRING | =
        +4712345678 | STRING | =
        (1)~(2) | STRING | =
        123 456 789 | STRING | =
        12E3~1E5 | STRING | =
        192.168.100.200 | STRING | =
        $5.00~12% | STRING | =
        1,5~2.5 | STRING | =
        1~NA~None | STRING | =
        123456789012345678901234567890123456789 | STRING | =
        1e999~1.5 | STRING | =
        TRUE~false | BOOLEAN | true~false
        Yes~no | BOOLEAN | true~false
        t~f | BOOLEAN | true~false
        NO~NO | STRING | =
        Y~F | STRING | =
        2026-01-31~2026/2/1~0001-01-01 | DATE | 2026-01-31~2026-02-01~0001-01-01
        03/04/2026~25.4.2026 | DATE | 2026-04-03~2026-04-25
        3/4/2026~4/25/2026 | DATE | 2026-03-04~2026-04-25
        03/03/2026 | DATE | 2026-03-03
        5 Jan 2026~05-FEB-2026~March 3rd, 2026~Sept. 4 2026~06JUN2026 | DATE | 2026-01-05~2026-02-05~2026-03-03~2026-09-04~2026-06-06
        2026-02-29 | STRING | =
        1/2/26 | STRING | =
        2024.1.2 | STRING | =
        13/01/2026~01/13/2026 | STRING | =
        2026-01-01~2026-01-02T10:30:00.25 | TIMESTAMP | =
        2026-01-01 9:05~2026-01-01T00:30:00+01:00~2026-01-01 10:00:00Z | TIMESTAMP | 2026-01-01 09:05:00~2025-12-31 23:30:00~2026-01-01 10:00:00
        1/25/2026 12:05 AM~1/2/2026, 1:05:09 pm | TIMESTAMP | 2026-01-25 00:05:00~2026-01-02 13:05:09
        2026-01-01 10:00:00.1234560 | TIMESTAMP | 2026-01-01 10:00:00.123456
        2026-01-01 10:00:00.1234567 | STRING | =
        2026-01-01 24:00:00 | STRING | =
        1~2026-01-01~yes | STRING | =
        """)
    void guessesTypesAndStagesPlainForms(String values, String type, String staged) {
        Batch batch = Batch.with().read(file(values));
        assertThat(firstColumn(batch)).isEqualTo(staged.equals("=") ? values : staged);
        assertThat(batch.ready.columns().get(0).type()).hasToString(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        TINYINT | -128~127~5.00~1e2 | -128~127~5~100
        SMALLINT | 32767~1 000~(5) | 32767~1000~-5
        INT | -2147483648~1,000 | -2147483648~1000
        DECIMAL(4,2) | 99.99~-0.5~1.2500~+3 | 99.99~-0.5~1.25~3
        DECIMAL(2,2) | 0.25~0 | 0.25~0
        DOUBLE | 0.1~0.10000000000000001~9007199254740992~nan~-inf | 0.1~0.10000000000000001~9007199254740992~NaN~-Infinity
        FLOAT | 0.1~16777216~3.1415927 | 0.1~16777216~3.1415927
        BOOLEAN | 1~0~Y~off | true~false~true~false
        VARCHAR(3) | 007~🙂🙂🙂 | 007~🙂🙂🙂
        DATE | 20260131~2026-01-02 00:00:00 | 2026-01-31~2026-01-02
        TIMESTAMP_NTZ | 2026-01-02~2026-01-02 10:30 | 2026-01-02~2026-01-02 10:30:00
        """)
    void stagesWhatFitsATablesType(String type, String values, String staged) {
        assertThat(firstColumn(Batch.with().into("v:" + type, "w:STRING").read(file(values))))
                .isEqualTo(staged);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        TINYINT | 128 | too large
        SMALLINT | -32769 | too large
        INT | 2147483648.0 | too large
        BIGINT | 9223372036854775808 | too large
        BIGINT | 1.5 | rounded
        BIGINT | 007 | types=v:bigint
        BIGINT | +47 | types=v:bigint
        BIGINT | NA | nullIf
        DECIMAL(9,2) | 1.239 | rounded
        DECIMAL(4,2) | 100 | too large
        DECIMAL(9,2) | $5 | types=v:decimal(9,2)
        DECIMAL(9,2) | NaN | not a number
        DOUBLE | 9007199254740993 | rounded
        DOUBLE | 1e400 | rounded
        DOUBLE | 1e-400 | rounded
        FLOAT | 16777217 | rounded
        BOOLEAN | 2 | true or false
        VARCHAR(3) | abcd | longer
        DATE | 2026-01-02 10:30:00 | time of day
        DATE | 2026-02-30 | dateFormat
        DATE | 1/2/26 | dateFormat
        TIMESTAMP | 2026-01-02 10:30:00.0000001 | microseconds
        TIMESTAMP | 0001-01-01 00:00:00+01:00 | outside the years
        TIMESTAMP_NTZ | 2026-01-02 10:30:00+01:00 | offset
        BIGINT! | '' | NOT NULL
        """)
    void refusesWhatDoesNotFitExactly(String type, String value, String reason) {
        assertThat(Batch.with().into("v:" + type, "w:STRING").read(file(value)).refusal())
                .startsWith("a.csv, line 2, column v: \"" + value + "\"")
                .contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        dateFormat=dd/MM/yyyy | 03/04/2026~3/4/2026~2026-01-02 | 2026-04-03~2026-04-03~2026-01-02
        dateFormat=MM/dd/yyyy | 03/04/2026 10:00 | 2026-03-04 10:00:00
        dateFormat=d.M.yy | 1.2.69~1.2.68 | 1969-02-01~2068-02-01
        dateFormat=yyyyMMdd | 20260102 | 2026-01-02
        dateFormat=yyyy-dd-MM | 2026-01-02 | 2026-02-01
        timestampFormat=yyyyMMddHHmmXX | 202601021030+0200 | 2026-01-02 08:30:00
        timezone=Europe/Oslo | 2026-07-01~2026-01-01 12:00:00~2026-01-01 12:00:00Z | 2026-06-30 22:00:00~2026-01-01 11:00:00~2026-01-01 12:00:00
        timezone=PST | 2026-07-01 | 2026-07-01
        timezone=America/Sao_Paulo | 2018-11-04~2018-11-04 12:00:00 | 2018-11-04 03:00:00~2018-11-04 14:00:00
        decimalSeparator=comma | 1.234~1,234 | 1234~1.234
        nullIf=NA,- | 1~NA~- | 1~null~null
        trim=true | a ~ b~ | a~b~
        types=text | 1,5~TRUE | 1,5~TRUE
        types=v:decimal(9,2) | 007~$1,234.50~-€5~5 € | 7~1234.50~-5~5
        """)
    void followsOptions(String option, String values, String staged) {
        assertThat(firstColumn(Batch.with(option).read(file(values)))).isEqualTo(staged);
    }

    @Test
    void refusesATimeThatClocksSkippedAndWarnsOfOneTheyRepeated() {
        Batch skipped =
                Batch.with("timezone=America/Los_Angeles").read(file("2010-03-14T01:00:00~2010-03-14T02:00:00"));
        assertThat(skipped.refusal()).contains("line 3, column v", "skipped", "timezone");
        Batch repeated = Batch.with("timezone=America/Los_Angeles").read(file("2010-11-07T01:30:00"));
        assertThat(firstColumn(repeated)).isEqualTo("2010-11-07 08:30:00");
        assertThat(repeated.ready.warnings()).singleElement().asString().contains("repeat", "line 2");
    }

    @Test
    void keepsEmptyTextApartFromNull() {
        assertThat(Batch.with().read("id,v,w\n1,,\n2,\"\",\n3, x ,\n").table())
                .isEqualTo("id BIGINT, v STRING, w STRING / 1|null|null / 2||null / 3| x |null");
    }

    @Test
    void namesTheFewValuesThatKeepAColumnText() {
        assertThat(Batch.with().read(file("1~2~n/a~3~n/a~4~007")).ready.warnings())
                .singleElement()
                .asString()
                .contains("Column v", "\"n/a\" (a.csv, line 4), \"007\" (a.csv, line 8)", "nullIf");
        assertThat(Batch.with().read(file("NO~NO~SE~1")).ready.warnings()).isEmpty();
    }

    @Test
    void showsValuesShortAndHarmless() {
        assertThat(Batch.with()
                        .into("v:INT", "w:STRING")
                        .read(file("\u001b[2J\n" + "x".repeat(500)))
                        .refusal())
                .contains("\"\\u001B[2J\\nxxx", "x...\"")
                .hasSizeLessThan(350);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dateFormat=dd/mm/yyyy",
                "dateFormat=DD/MM/YYYY",
                "timestampFormat=yyyy-MM-dd hh:mm",
                "dateFormat={",
                "timezone=BST",
                "timezone=Mars",
                "encoding=utf-9",
                "decimalSeparator=;",
                "types=a:money",
                "types=a:decimal(39,0)",
                "types=a",
                "rename=a:_batch_id",
                "maxRejects=101%",
                "quote=ab",
                "delimiter=\"",
                "delimiter=",
                "columns=a,b",
                "skipFooter=101"
            })
    void refusesWrongOptions(String option) {
        assertThatThrownBy(() -> Batch.with(option).read())
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining(StringUtils.substringBefore(option, "="));
    }
}
