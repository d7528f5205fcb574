package io.lakeferry.read;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random files and options, dense in what is hard to read. */
final class Samples {
    private static final List<List<String>> KINDS = List.of(
            List.of("1", "-20", "300", "0", "", "9223372036854775808"),
            List.of("1.234", "2.5", "1,234", "7", " 8 ", "\"\""),
            List.of("1.234", "2,5", "1.234.567", "(5)", "+3", "1 000", "1e3"),
            List.of("03/04/2026", "05/06/2026", "25/04/2026", "03/03/2026 10:00"),
            List.of("03/04/2026", "04/25/2026", "2026-01-02", ""),
            List.of("2026-03-29", "2026-03-29 02:30:00", "2026-10-25T02:30:00", "2026-01-02 10:00:00Z"),
            List.of("yes", "no", "true", "NO", "\"\""),
            List.of("a", "b c", "Total", "é🏿", "\"x\ny\"", "\"x\r\"", "\"q\"\"\"", "007", "NA", "5\" nail"));
    private static final List<String> NOISE = List.of(
            "\"", ",", ";", "\n", "\r", "\r\n", "\\", "\t", " ", "\0", "-", ".", "e", "9", ":", "$", "\uFDD0",
            "sep=;\n", ",,,\n");
    private static final List<String> OPTIONS = List.of(
            "maxRejects=3",
            "maxRejects=60%",
            "skipFooter=0",
            "skipFooter=2",
            "skipRows=1",
            "header=false",
            "header=true",
            "trim=true",
            "nullIf=NA,7",
            "timezone=Europe/Oslo",
            "escape=\\",
            "quote=none",
            "delimiter=,,",
            "types=c0:decimal(9,2)",
            "types=c1:timestamp",
            "exclude=c1",
            "dateFormat=MM/dd/yyyy",
            "decimalSeparator=comma");

    private Samples() {}

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String[] options(Random random) {
        return OPTIONS.stream().filter(option -> random.nextInt(9) == 0).toArray(String[]::new);
    }

    /** Files with the same columns. */
    static String[] files(Random random) {
        List<List<String>> columns = Stream.generate(() -> pick(random, KINDS))
                .limit(1 + random.nextInt(3))
                .toList();
        return Stream.generate(() -> file(random, columns))
                .limit(1 + random.nextInt(3))
                .toArray(String[]::new);
    }

    private static String file(Random random, List<List<String>> columns) {
        String delimiter = pick(random, List.of(",", ",", ";", "\t"));
        String end = pick(random, List.of("\n", "\r\n", "\r"));
        StringBuilder text = new StringBuilder(random.nextInt(6) == 0 ? "Title" + end + end : "");
        text.append(IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(delimiter)))
                .append(end);
        int variety = 1 + random.nextInt(8);
        for (int row = random.nextInt(25); row > 0; row--) {
            text.append(columns.stream()
                    .map(kind -> pick(
                            random,
                            random.nextInt(60) == 0
                                    ? pick(random, KINDS)
                                    : kind.subList(0, Math.min(variety, kind.size()))))
                    .map(value -> value.contains(delimiter) ? '"' + value + '"' : value)
                    .collect(Collectors.joining(delimiter)));
            text.append(end.repeat(random.nextInt(8) == 0 ? 3 : 1));
        }
        while (random.nextInt(4) == 0) {
            text.insert(
                    text.offsetByCodePoints(0, random.nextInt(text.codePointCount(0, text.length()))),
                    pick(random, NOISE));
        }
        return text.toString();
    }

    /** A value that is, or nearly is, a number, date or boolean. */
    static String value(Random random) {
        StringBuilder value =
                new StringBuilder(pick(random, pick(random, KINDS)).replace("\"", ""));
        for (int edits = random.nextInt(4); edits > 0; edits--) {
            int at = value.offsetByCodePoints(0, random.nextInt(value.codePointCount(0, value.length()) + 1));
            if (random.nextInt(3) == 0 && at < value.length()) {
                value.delete(at, value.offsetByCodePoints(at, 1));
            } else {
                value.insert(
                        at,
                        pick(
                                random,
                                List.of(
                                        "0",
                                        "1",
                                        "9",
                                        "000",
                                        "99999999999",
                                        ".",
                                        ",",
                                        "-",
                                        "+",
                                        " ",
                                        "e",
                                        "E-",
                                        "(",
                                        ")",
                                        "$",
                                        ":",
                                        "/",
                                        "T",
                                        "Z",
                                        " PM",
                                        "+01",
                                        "Jan",
                                        "'")));
            }
        }
        return value.toString();
    }
}
