package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeferry.table.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfSystemProperty(
        named = "lakeferry.data",
        matches = ".+",
        disabledReason = "lakeferry.data does not name the folder of public test files")
class PublicFilesTest {
    private static Path path(String name) {
        return Path.of(System.getProperty("lakeferry.data"), name);
    }

    private static Batch read(String name, String... options) throws IOException {
        return Batch.with(options).readBytes(Files.readAllBytes(path(name)));
    }

    @ParameterizedTest
    @CsvSource({
        "zipcodes, 42049, latitude, 1618853.645685",
        "birdstrikes, 10000, cost_total, 40545276",
        "seattle-weather-hourly-normals, 8759, temperature, 97466.8"
    })
    void readsRealFilesInOnePass(String name, long rows, String column, BigDecimal sum) throws IOException {
        Batch batch = read("real/" + name + ".csv");
        int index = batch.ready.columns().stream().map(Column::name).toList().indexOf(column);
        assertThat(batch.result().rows()).isEqualTo(rows);
        assertThat(batch.values().stream()
                        .map(row -> new BigDecimal(row.get(index)))
                        .reduce(BigDecimal.ZERO, BigDecimal::add))
                .isEqualByComparingTo(sum);
        assertThat(batch.passes).isEqualTo(1);
        assertThat(batch.ready.warnings()).isEmpty();
    }

    @Test
    void readsCsvkitsExamples() throws IOException {
        for (String name : List.of("utf8_bom", "utf16_big", "utf16_little")) {
            assertThat(read("csvkit/test_" + name + ".csv").table()).endsWith("|ʤ");
        }
        assertThat(read("csvkit/test_latin1.csv").refusal()).contains("encoding");
        assertThat(read("csvkit/mac_newlines.csv").result().rows()).isEqualTo(2);
        assertThat(read("csvkit/bad.csv", "maxRejects=2").result().rows()).isEqualTo(1);
        assertThat(read("csvkit/test_no_leading_zeroes.csv").table())
                .isEqualTo("a STRING, b STRING, c DECIMAL(18,1) / 01|00.11|0.1");
        for (String name : List.of("date_format", "locale")) {
            assertThat(read("csvkit/test_" + name + ".csv").table())
                    .isEqualTo(read("csvkit/test_" + name + "_converted.csv").table());
        }
    }

    @Test
    void readsCsvkitsWorkbooks() throws IOException {
        String expected =
                read("csvkit/testxlsx_converted.csv", "rename=h:column_8").table();
        assertThat(read("csvkit/test.xlsx").table()).isEqualTo(expected);
        assertThat(read("csvkit/sheets.xlsx", "sheet=data").table()).isEqualTo(expected);
        assertThat(read("csvkit/sheets.xlsx", "sheet=ʤ").result().rows()).isEqualTo(1);
        assertThat(read("csvkit/sheets.xlsx").refusal()).contains("\"data\", \"ʤ\"", "Set sheet");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "simple",
                "simple_crlf",
                "comma_in_quotes",
                "empty",
                "empty_crlf",
                "escaped_quotes",
                "json",
                "newlines",
                "newlines_crlf",
                "quotes_and_newlines",
                "utf8"
            })
    void readsCsvSpectrum(String name) throws IOException {
        List<Map<String, String>> expected = new ObjectMapper()
                .readValue(path("csv-spectrum/json/" + name + ".json").toFile(), new TypeReference<>() {});
        assertThat(read("csv-spectrum/csvs/" + name + ".csv", "types=text").values())
                .isEqualTo(
                        expected.stream().map(row -> List.copyOf(row.values())).toList());
    }
}
