package io.lakeferry.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.table.DuckDbWords;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Arbitrary tables go through the stage into a new table, then into that table again, and every value comes back. */
abstract class RoundTripContract {
    private static final long FIRST_SEED = Long.getLong("lakeferry.seed", 1);
    private static final int ROWS = 60;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private static final List<String> PIECES = List.of(
            "",
            " ",
            "\t",
            "\n",
            "\r",
            "\r\n",
            "\"",
            "\"\"",
            "'",
            "\\",
            "\\N",
            ",",
            ";",
            "|",
            "#",
            "?",
            "`",
            "${x}",
            "NULL",
            "null",
            "NA",
            "007",
            "1e5",
            "true",
            "2026-01-02",
            "é",
            "名",
            "😀",
            "\u0000",
            "\u001A",
            "\u0085",
            "\u00A0",
            "\u2028",
            "\uFEFF",
            "\uFFFD",
            "\uFFFF");

    private static final List<String> NAMES = List.of(
            "select",
            "Cost $",
            "a.b",
            "a b",
            "A B",
            "it's",
            "`",
            "\"q\"",
            "a,b",
            "x?",
            ":x",
            "#",
            "%",
            "1st",
            "名前",
            "Größe",
            "_c0",
            "_batch_id",
            "filename",
            "a\\b",
            "-- x",
            "(x)",
            "${x}",
            "_metadata",
            "two\nlines");

    private enum Way {
        CSV,
        PARQUET,
        CHECKED_PARQUET
    }

    /**
     * A kind of column.
     *
     * @param values gives each as text
     * @param select an expression that gives the same on both warehouses, with {@code %s} for the column
     * @param expected what that expression gives for a value
     * @param found brings the warehouse's answer into the same form
     */
    private record Sort(
            String duckDbType,
            Function<Random, String> values,
            String select,
            UnaryOperator<String> expected,
            UnaryOperator<String> found) {
        Sort(String duckDbType, Function<Random, String> values, UnaryOperator<String> normal) {
            this(duckDbType, values, "CAST(%s AS STRING)", normal, normal);
        }
    }

    private record Column(String name, Sort sort) {}

    abstract Site site(Path directory);

    abstract int tables();

    /** The function for a timestamp's microseconds since 1970. */
    abstract String micros();

    abstract String quoted(String column);

    @TestFactory
    Stream<DynamicTest> everyValueComesBack(@TempDir Path directory) {
        return IntStream.range(0, Integer.getInteger("lakeferry.tables", tables()))
                .mapToObj(i -> {
                    long seed = FIRST_SEED + i;
                    Way way = Way.values()[(int) (seed % Way.values().length)];
                    Path own = directory.resolve("seed-" + seed);
                    return DynamicTest.dynamicTest(
                            way + ", seed " + seed,
                            () -> check(new Desk(own, site(own)), way, new Random(seed * 7919)));
                });
    }

    private void check(Desk desk, Way way, Random random) {
        List<Column> columns = columns(way, random);
        List<String> expected = new ArrayList<>();
        for (int file = 0; file < 2; file++) {
            List<List<String>> rows = new ArrayList<>();
            for (int row = 0; row < ROWS; row++) {
                rows.add(columns.stream()
                        .map(column -> random.nextInt(6) == 0
                                ? null
                                : column.sort().values().apply(random))
                        .toList());
                expected.add(line(columns, rows.get(row), Sort::expected));
            }
            if (way == Way.CSV) {
                desk.write("f" + file, csv(columns, rows, file * ROWS));
            } else {
                ParquetFiles.write(desk, "f" + file, query(columns, rows, file * ROWS));
            }
            desk.load("f" + file, way == Way.CHECKED_PARQUET ? "nullIf=no such value" : "header=true")
                    .ok(ROWS + " rows");
        }
        List<String> names = new ArrayList<>();
        Desk.json(desk.run("sql", "--json", "SELECT * FROM " + desk.table() + " LIMIT 1")
                        .ok()
                        .out())
                .fieldNames()
                .forEachRemaining(names::add);
        String select = IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).sort().select().formatted(quoted(names.get(i + 1))) + " AS r" + i)
                .collect(Collectors.joining(", "));
        assertThat(desk.rows("SELECT " + select + " FROM $t ORDER BY id"))
                .map(row -> line(
                        columns,
                        Stream.of(row.split("\\|", -1))
                                .map(v -> v.equals("null") ? null : v)
                                .toList(),
                        Sort::found))
                .containsExactlyElementsOf(expected);
    }

    private static String line(List<Column> columns, List<String> values, Function<Sort, UnaryOperator<String>> form) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> values.get(i) == null
                        ? "NULL"
                        : form.apply(columns.get(i).sort()).apply(values.get(i)))
                .collect(Collectors.joining("|"));
    }

    private List<Column> columns(Way way, Random random) {
        int scale = random.nextInt(39);
        Sort text = new Sort("VARCHAR", RoundTripContract::text, "hex(%s)", RoundTripContract::hex, found -> found);
        List<Sort> sorts = new ArrayList<>(List.of(
                text,
                text,
                new Sort("BOOLEAN", r -> Boolean.toString(r.nextBoolean()), value -> value),
                new Sort(
                        "BIGINT",
                        r -> Long.toString(edgeOr(r, r.nextLong(), Long.MIN_VALUE, Long.MAX_VALUE, 0L)),
                        value -> value),
                new Sort(
                        "DECIMAL(38," + scale + ")",
                        r -> decimal(r, scale),
                        value -> new BigDecimal(value).toPlainString()),
                new Sort("DATE", r -> time(r).toLocalDate().toString(), value -> value),
                new Sort(
                        "TIMESTAMPTZ",
                        r -> TIME.format(time(r)),
                        micros() + "(%s)",
                        value -> Long.toString(LocalDate.EPOCH
                                .atStartOfDay()
                                .until(LocalDateTime.parse(value, TIME), ChronoUnit.MICROS)),
                        found -> found)));
        if (way != Way.CSV) {
            sorts.addAll(List.of(
                    new Sort(
                            "DOUBLE",
                            r -> Double.toString(edgeOr(
                                    r,
                                    Double.longBitsToDouble(r.nextLong()),
                                    Double.MIN_VALUE,
                                    -Double.MAX_VALUE,
                                    Double.NaN,
                                    Double.NEGATIVE_INFINITY,
                                    0.1)),
                            value -> Double.toString(Double.parseDouble(javaSpelling(value)))),
                    new Sort(
                            "FLOAT",
                            r -> Float.toString(edgeOr(
                                    r,
                                    Float.intBitsToFloat(r.nextInt()),
                                    Float.MIN_VALUE,
                                    Float.MAX_VALUE,
                                    Float.NaN,
                                    0.1f)),
                            value -> Float.toString(Float.parseFloat(javaSpelling(value)))),
                    new Sort("UBIGINT", r -> Long.toUnsignedString(edgeOr(r, r.nextLong(), -1L, 0L)), value -> value),
                    new Sort(
                            "TIMESTAMP",
                            r -> TIME.format(time(r)),
                            value -> value.contains(".") ? value.replaceFirst("\\.?0*$", "") : value)));
        }
        List<String> names = new ArrayList<>(NAMES);
        return sorts.stream()
                .map(sort -> new Column(names.remove(random.nextInt(names.size())), sort))
                .toList();
    }

    private static String javaSpelling(String number) {
        return number.replace("nan", "NaN").replaceFirst("inf$", "Infinity");
    }

    @SafeVarargs
    private static <T> T edgeOr(Random random, T usual, T... edges) {
        return random.nextInt(3) == 0 ? edges[random.nextInt(edges.length)] : usual;
    }

    private static String text(Random random) {
        return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                .limit(random.nextInt(5))
                .collect(Collectors.joining());
    }

    private static String hex(String text) {
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8));
    }

    private static String decimal(Random random, int scale) {
        BigInteger most = BigInteger.TEN.pow(38).subtract(BigInteger.ONE);
        BigInteger digits =
                edgeOr(random, new BigInteger(1 + random.nextInt(126), random), most, BigInteger.ONE, BigInteger.ZERO);
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale).toPlainString();
    }

    private static LocalDateTime time(Random random) {
        return edgeOr(
                random,
                LocalDate.of(1, 1, 1)
                        .plusDays(random.nextInt(3_652_000))
                        .atStartOfDay()
                        .plusNanos(random.nextLong(86_400_000_000L) * 1000),
                LocalDateTime.of(1, 1, 1, 0, 0),
                LocalDateTime.of(1582, 10, 10, 12, 0),
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_000),
                LocalDateTime.of(2026, 3, 8, 2, 30),
                LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000));
    }

    private static String csv(List<Column> columns, List<List<String>> rows, int firstId) {
        UnaryOperator<String> field = value -> value == null ? "," : ",\"" + value.replace("\"", "\"\"") + "\"";
        StringBuilder text = new StringBuilder("id");
        columns.forEach(column -> text.append(field.apply(column.name())));
        for (int row = 0; row < rows.size(); row++) {
            text.append("\r\n").append(firstId + row);
            rows.get(row).forEach(value -> text.append(field.apply(value)));
        }
        return text.toString();
    }

    private static String query(List<Column> columns, List<List<String>> rows, int firstId) {
        String select = IntStream.range(0, columns.size())
                .mapToObj(i -> "CAST(decode(unhex(col" + (i + 1) + ")) AS "
                        + columns.get(i).sort().duckDbType() + ") AS "
                        + DuckDbWords.identifier(columns.get(i).name()))
                .collect(Collectors.joining(", "));
        String values = IntStream.range(0, rows.size())
                .mapToObj(row -> rows.get(row).stream()
                        .map(value -> value == null ? "NULL" : "'" + hex(value) + "'")
                        .collect(Collectors.joining(", ", "(" + (firstId + row) + ", ", ")")))
                .collect(Collectors.joining(", "));
        return "SELECT col0 AS id, " + select + " FROM (VALUES " + values + ")";
    }
}
