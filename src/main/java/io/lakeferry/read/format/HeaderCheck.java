package io.lakeferry.read.format;

import io.lakeferry.read.value.Family;
import io.lakeferry.read.value.Spellings;
import io.lakeferry.read.value.ValueRules;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Notices a first row that is data, which would be lost as names, and a second row that is names, which would load. */
final class HeaderCheck {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    /** What the row below a header is. */
    enum Second {
        DATA,
        MAYBE_NAMES,
        NAMES
    }

    private final Spellings spellings;

    HeaderCheck(ValueRules rules) {
        spellings = new Spellings(rules);
    }

    boolean looksLikeData(Row first, List<Row> below) {
        boolean alike = false;
        for (int cell : filled(first).toArray()) {
            Family own = spellings.familyOf(first, cell);
            Optional<Family> values = familyBelow(below, cell);
            if (own == Family.TEXT && values.orElse(Family.TEXT) != Family.TEXT) {
                return false;
            }
            alike |= (own == Family.NUMBER || own == Family.TIME)
                    && values.orElse(own) == own
                    && !isAmongYears(first, cell);
        }
        return alike;
    }

    /** A row of words and years gives two signs: a name above spans several of them, and the values below differ. */
    Second second(Row header, List<Row> data) {
        if (data.size() < 2) {
            return Second.DATA;
        }
        Row row = data.get(0);
        List<Row> below = data.subList(1, data.size());
        if (row.filledCells() < 2 || !filled(row).allMatch(cell -> isWord(row, cell) || isYear(row, cell))) {
            return Second.DATA;
        }
        boolean spanned = filled(row).anyMatch(cell -> row.isFilled(cell + 1) && spans(header, cell));
        boolean differs = filled(row).anyMatch(cell -> differs(row, below, cell));
        return spanned && differs ? Second.NAMES : spanned || differs ? Second.MAYBE_NAMES : Second.DATA;
    }

    /** A merged cell is saved as its text and then nothing, or as its text again. */
    private static boolean spans(Row header, int cell) {
        return header.isFilled(cell)
                && (!header.isFilled(cell + 1) || header.trimmed(cell).equals(header.trimmed(cell + 1)));
    }

    private boolean differs(Row row, List<Row> below, int cell) {
        if (isWord(row, cell)) {
            return familyBelow(below, cell).isPresent()
                    && below.stream().noneMatch(other -> other.isFilled(cell) && isWord(other, cell));
        }
        return isAmongYears(row, cell) && below.stream().noneMatch(other -> isYear(other, cell));
    }

    private Optional<Family> familyBelow(List<Row> below, int cell) {
        return below.stream().filter(row -> row.isFilled(cell)).findFirst().map(row -> spellings.familyOf(row, cell));
    }

    private boolean isWord(Row row, int cell) {
        return spellings.familyOf(row, cell) == Family.TEXT;
    }

    private static IntStream filled(Row row) {
        return IntStream.range(0, row.size()).filter(row::isFilled);
    }

    private static boolean isAmongYears(Row row, int cell) {
        return isYear(row, cell) && (isYear(row, cell + 1) || (cell > 0 && isYear(row, cell - 1)));
    }

    private static boolean isYear(Row row, int cell) {
        return YEAR.matcher(row.trimmed(cell)).matches();
    }
}
