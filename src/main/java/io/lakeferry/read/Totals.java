package io.lakeferry.read;

import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Shown;
import java.util.Optional;
import java.util.regex.Pattern;

/** Watches for rows that sum up others, which would be counted twice once loaded. */
final class Totals {
    private static final String WORDS =
            "(grand |sub-?)?(totals?|sum|summe|gesamt(summe)?|totaal|totalt|totale|somme|suma)";
    private static final Pattern LABEL = Pattern.compile("(?is)" + WORDS + " ?(:.*)?");
    private static final Pattern MENTION = Pattern.compile("(?i)\\b" + WORDS + "\\b");

    private long labelled;
    private long firstLabelledLine;
    private boolean firstCellWasEmpty;

    void see(Row row, int firstCell) {
        firstCellWasEmpty |= row.kind(firstCell) == Row.Kind.NULL;
        if (isLabelled(row) && labelled++ == 0) {
            firstLabelledLine = row.line();
        }
    }

    void add(Totals later) {
        firstLabelledLine = labelled > 0 ? firstLabelledLine : later.firstLabelledLine;
        labelled += later.labelled;
        firstCellWasEmpty |= later.firstCellWasEmpty;
    }

    /** Whether the last row is totals beyond reasonable doubt. Where earlier rows say Total too, it is a category. */
    boolean isTotals(Row last, int firstCell, boolean holdsSum) {
        if (isLabelled(last)) {
            return labelled == 0;
        }
        return holdsSum
                && (last.isFilled(firstCell)
                        ? MENTION.matcher(last.text(firstCell)).find()
                        : !firstCellWasEmpty);
    }

    Optional<String> note() {
        return labelled == 0
                ? Optional.empty()
                : Optional.of("Loaded " + Shown.count(labelled, "row") + " labelled as totals, the first on line "
                        + firstLabelledLine + ".");
    }

    /** Whether the row's first filled cell is a word for totals. */
    private static boolean isLabelled(Row row) {
        int cell = 0;
        while (cell < row.size() && !row.isFilled(cell)) {
            cell++;
        }
        if (cell == row.size()) {
            return false;
        }
        int start = row.trimmedStart(cell);
        return row.end(cell) - start >= 3
                && mayStartLabel(row.chars(), start)
                && LABEL.matcher(row.trimmed(cell)).matches();
    }

    /** Keeps the pattern away from nearly every row. */
    private static boolean mayStartLabel(char[] chars, int start) {
        int third = chars[start + 2] | 0x20;
        return switch (chars[start] | 0x20) {
            case 't' -> third == 't';
            case 's' -> third == 'm' || third == 'b';
            case 'g' -> third == 'a' || third == 's';
            default -> false;
        };
    }
}
