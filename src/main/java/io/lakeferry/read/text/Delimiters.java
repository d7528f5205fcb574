package io.lakeferry.read.text;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Head;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Shown;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the delimiter under which a text's first rows make the best table. */
final class Delimiters {
    private static final List<String> USUAL = List.of(",", ";", "\t", "|");

    private Delimiters() {}

    /** A text of one column counts as comma-separated. */
    static String find(String name, String sample, ReadOptions options) throws IOException {
        List<String> present = USUAL.stream()
                .filter(sample::contains)
                .filter(usual -> !Objects.equals(options.quote(), usual.charAt(0))
                        && !Objects.equals(options.escape(), usual.charAt(0)))
                .toList();
        if (present.isEmpty() || present.equals(List.of(","))) {
            return ",";
        }
        TreeMap<Long, List<String>> byScore = new TreeMap<>();
        for (String delimiter : present) {
            byScore.computeIfAbsent(score(name, sample, delimiter, options), unused -> new ArrayList<>())
                    .add(delimiter);
        }
        List<String> best = byScore.lastEntry().getValue();
        if (byScore.lastKey() == 0) {
            return ",";
        } else if (best.size() > 1) {
            throw new BadFile(name + ": " + best.stream().map(Shown::value).collect(Collectors.joining(" and "))
                    + " both divide the rows evenly. Set delimiter to the one that separates fields.");
        }
        return best.get(0);
    }

    /** The rows that are as wide as the header, and among equals, how many names it has. */
    private static long score(String name, String sample, String delimiter, ReadOptions options) throws IOException {
        Dialect dialect = new Dialect(delimiter, options.quote(), options.escape());
        Head head = new Head(
                new Splitter(name, new StringReader(sample), options.encoding(), dialect, 1, sample.length() + 1),
                false);
        List<Row> table =
                head.rows().subList(head.firstTableRow(options), head.rows().size());
        if (table.isEmpty() || table.get(0).size() < 2) {
            return 0;
        }
        int width = table.get(0).size();
        long even = table.stream().filter(row -> row.size() == width).count();
        // Without a header, decimal commas would outnumber the semicolons between them.
        return even * (Limits.COLUMNS + 2) + (Boolean.FALSE.equals(options.header()) ? 0 : width);
    }
}
