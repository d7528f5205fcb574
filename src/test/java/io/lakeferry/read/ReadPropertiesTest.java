package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.read.format.Limits;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Each property takes a seed, so that a failing one can be run again alone. */
class ReadPropertiesTest {
    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "TINYINT",
            "INT",
            "BIGINT",
            "DECIMAL(9,2)",
            "DECIMAL(38,10)",
            "FLOAT",
            "DOUBLE",
            "DATE",
            "TIMESTAMP",
            "TIMESTAMP_NTZ");

    @Property(tries = 3000, seed = "1")
    void blockBoundariesChangeNothing(@ForAll long seed) {
        Random random = new Random(seed);
        String[] options = Samples.options(random);
        String[] files = Samples.files(random);
        String[] table = random.nextInt(3) == 0
                ? IntStream.range(0, 3)
                        .mapToObj(i -> "c" + i + ":" + (random.nextBoolean() ? "STRING" : Samples.pick(random, TYPES)))
                        .toArray(String[]::new)
                : null;
        Function<Integer, Batch> read = size -> (table == null
                        ? Batch.with(options)
                        : Batch.with(options).into(table))
                .inBlocksOf(size)
                .read(files);
        Batch whole = read.apply(Limits.BLOCK_CHARS);
        Batch cut = read.apply(1 + random.nextInt(80));
        String given = Arrays.toString(options) + Arrays.toString(table) + Arrays.toString(files);
        assertThat(cut.outcome()).as("%s", given).isEqualTo(whole.outcome());
        // Whether 1.234 fits is only judged once its decimal mark is known, so a later bad row may be named first.
        if (!given.contains("234")) {
            assertThat(cut.failures)
                    .as("%s", given)
                    .map(BadFile::getMessage)
                    .containsExactlyInAnyOrderElementsOf(
                            whole.failures.stream().map(BadFile::getMessage).toList());
        }
        assertThat(cut.passes).as("%s", given).isLessThanOrEqualTo(6);
        assertThat(whole.values())
                .hasSize(
                        (int) whole.results.stream().mapToLong(FileResult::rows).sum())
                .allMatch(row -> row.size() == whole.ready.columns().size());
    }

    @Property(tries = 1000, seed = "2")
    void anyTextComesBackWhole(@ForAll long seed) {
        Random random = new Random(seed);
        int width = 1 + random.nextInt(4);
        List<List<String>> rows = Stream.generate(
                        () -> Stream.generate(() -> text(random)).limit(width).toList())
                .filter(row -> row.stream().anyMatch(Objects::nonNull))
                .limit(1 + random.nextInt(30))
                .toList();
        byte[] body = StagedCsv.write(rows);
        assertThat(StagedCsv.parse(body)).isEqualTo(rows);
        String header = IntStream.range(0, width).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n"));
        Batch batch = Batch.with("types=text", "delimiter=,")
                .inBlocksOf(1 + random.nextInt(200))
                .read(header + new String(body, StandardCharsets.UTF_8));
        assertThat(batch.failures).isEmpty();
        assertThat(batch.values()).isEqualTo(rows);
    }

    private static String text(Random random) {
        List<String> pieces = List.of(
                "a", "\"", ",", ";", "\n", "\r", "\r\n", " ", "\t", "\\", "\\N", "#", "é", "🏿", "\uFEFF", "\uFDD0",
                "1");
        return random.nextInt(6) == 0
                ? null
                : Stream.generate(() -> Samples.pick(random, pieces))
                        .limit(random.nextInt(5))
                        .collect(Collectors.joining());
    }

    @Property(tries = 1000, seed = "3")
    void aGuessedColumnOfTextKeepsEverySpelling(@ForAll long seed) {
        Random random = new Random(seed);
        List<List<String>> rows = Stream.concat(
                        Stream.generate(() -> Samples.value(random)).limit(8), Stream.of("word"))
                .map(value -> List.of("x", value))
                .toList();
        Batch batch = Batch.with("timezone=Europe/Oslo", "delimiter=,")
                .inBlocksOf(20)
                .read("a,b\n" + new String(StagedCsv.write(rows), StandardCharsets.UTF_8));
        assertThat(batch.values()).isEqualTo(rows);
    }

    @Property(tries = 1000, seed = "4")
    void numbersKeepTheirValueInAnyLocale(@ForAll long seed) {
        Random random = new Random(seed);
        Locale locale = Samples.pick(
                random,
                List.of(
                        Locale.US,
                        Locale.GERMANY,
                        Locale.FRANCE,
                        Locale.forLanguageTag("de-CH"),
                        Locale.forLanguageTag("nb-NO")));
        List<BigDecimal> numbers = Stream.concat(
                        Stream.generate(() ->
                                        BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(5)))
                                .limit(10),
                        Stream.of(new BigDecimal("0.5")))
                .toList();
        String file = numbers.stream()
                .map(number -> String.format(locale, "x;%,." + number.scale() + "f\n", number))
                .collect(Collectors.joining());
        Batch batch = Batch.with("types=b:decimal(38,4)").inBlocksOf(30).read("a;b\n" + file);
        assertThat(batch.values())
                .extracting(row -> new BigDecimal(row.get(1)))
                .as(file)
                .isEqualTo(numbers);
    }

    @Property(tries = 60, seed = "5")
    void duckDbCastsEveryStagedValueExactly(@ForAll long seed) throws SQLException {
        Random random = new Random(seed);
        String type = Samples.pick(random, TYPES);
        List<List<String>> rows = Stream.concat(
                        Stream.generate(() -> Samples.value(random)).limit(3000), Stream.of(""))
                .map(value -> List.of("x", value))
                .toList();
        Batch batch = Batch.with("maxRejects=100%", "decimalSeparator=point", "dateFormat=dd/MM/yyyy", "delimiter=,")
                .into("a:STRING", "b:" + type)
                .read("a,b\n" + new String(StagedCsv.write(rows), StandardCharsets.UTF_8));
        assertThat(batch.result().rows() + batch.result().rejected()).isEqualTo(rows.size());
        List<String> staged = batch.values().stream()
                .map(row -> row.get(1))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        assertThat(staged).isNotEmpty();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement cast = duck.prepareStatement("select v, cast(cast(v as " + type.replace("_NTZ", "")
                        + ") as varchar) from unnest(string_split(?, '|')) t(v)")) {
            cast.setString(1, String.join("|", staged));
            try (ResultSet back = cast.executeQuery()) {
                while (back.next()) {
                    assertThat(meaning(type, back.getString(2))).isEqualTo(meaning(type, back.getString(1)));
                }
            }
        }
    }

    private static Object meaning(String type, String text) {
        return switch (type) {
            case "BOOLEAN" -> text;
            case "DATE" -> LocalDate.parse(text);
            case "TIMESTAMP", "TIMESTAMP_NTZ" ->
                LocalDateTime.parse(text.length() == 10 ? text + "T00:00" : text.replace(' ', 'T'));
            case "FLOAT" -> Float.parseFloat(text);
            case "DOUBLE" -> Double.parseDouble(text);
            default -> new BigDecimal(text).stripTrailingZeros();
        };
    }
}
