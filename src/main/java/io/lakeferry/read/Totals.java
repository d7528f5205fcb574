package io.lakeferry.read;

import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Shown;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Watches for rows that sum up others, which would be counted twice once loaded. */
final class Totals {
    private static final String WORDS =
            "(grand |sub-?)?(totals?|sum|summe|gesamt(summe)?|(gesamt)?ergebnis|(?-i:TRAILER)|totaal|totalt|totale|somme|suma)";
    private static final Pattern LABEL = Pattern.compile("(?is)" + WORDS + " ?(:.*)?");
    private static final Pattern MENTION = Pattern.compile("(?i)\\b" + WORDS + "\\b");

    /** Totals may stand above this many lines such as "Printed by". */
    private static final int TRAILING_ROWS = 2;

    private long labelled;
    private long firstLabelledLine;
    private long rows;
    private long unkeyed;
    private long lastUnkeyedLine;
    private long rowsBelowUnkeyed;

    /** The line of the latest row if it fills only its first of several cells, else 0. */
    private long lastRemarkLine;

    private long remarks;

    void see(Row row, int firstCell) {
        rows++;
        rowsBelowUnkeyed++;
        if (row.kind(firstCell) == Row.Kind.NULL) {
            unkeyed++;
            lastUnkeyedLine = row.line();
            rowsBelowUnkeyed = 0;
        }
        boolean remark =
                row.size() > 2 && !row.isFilled(firstCell + 1) && row.isFilled(firstCell) && row.filledCells() == 1;
        lastRemarkLine = remark ? row.line() : 0;
        remarks += remark ? 1 : 0;
        if (isLabelled(row) && labelled++ == 0) {
            firstLabelledLine = row.line();
        }
    }

    void add(Totals later) {
        firstLabelledLine = labelled > 0 ? firstLabelledLine : later.firstLabelledLine;
        labelled += later.labelled;
        lastUnkeyedLine = later.unkeyed > 0 ? later.lastUnkeyedLine : lastUnkeyedLine;
        rowsBelowUnkeyed = later.rowsBelowUnkeyed + (later.unkeyed > 0 ? 0 : rowsBelowUnkeyed);
        unkeyed += later.unkeyed;
        lastRemarkLine = later.rows > 0 ? later.lastRemarkLine : lastRemarkLine;
        remarks += later.remarks;
        rows += later.rows;
    }

    /** Whether the last row is totals beyond reasonable doubt. Where earlier rows say Total too, it is a category. */
    boolean isTotals(Row last, int firstCell, boolean holdsSum) {
        if (isLabelled(last)) {
            return labelled == 0;
        }
        return holdsSum
                && (last.isFilled(firstCell)
                        ? MENTION.matcher(last.text(firstCell)).find()
                        : unkeyed == 0);
    }

    /** What loaded and may not be data. Once the user has said how the file ends, only labels are worth a word. */
    List<String> notes(boolean endIsUnknown) {
        List<String> notes = new ArrayList<>();
        if (labelled > 0) {
            notes.add("Loaded " + Shown.count(labelled, "row") + " labelled as totals, the first on line "
                    + firstLabelledLine + ".");
        }
        if (endIsUnknown && unkeyed > 0 && unkeyed * 3 <= rows && rowsBelowUnkeyed <= TRAILING_ROWS) {
            notes.add("Loaded line " + lastUnkeyedLine
                    + ", whose first cell is empty unlike most. If it holds totals, set skipFooter="
                    + (rowsBelowUnkeyed + 1) + ".");
        } else if (endIsUnknown && lastRemarkLine > 0 && remarks == 1 && rows > 2) {
            notes.add("Loaded line " + lastRemarkLine
                    + ", the only one with a single cell. If it is a trailer, set skipFooter=1.");
        }
        return notes;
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
            case 't' -> third == 't' || third == 'a';
            case 'e' -> third == 'g';
            case 's' -> third == 'm' || third == 'b';
            case 'g' -> third == 'a' || third == 's';
            default -> false;
        };
    }
}
