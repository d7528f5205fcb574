package io.lakeferry.read.value;

import io.lakeferry.read.format.Row;
import java.util.stream.Stream;

/** One thread's parsers. Each holds the value that it read last. */
public final class Spellings {
    final NumberText number;
    final TimeText time;
    final boolean trim;
    private final String[] nullIf;

    public Spellings(ValueRules rules) {
        number = new NumberText(rules.decimalMark());
        time = new TimeText(rules);
        trim = rules.trim();
        nullIf = rules.nullIf().toArray(String[]::new);
    }

    /** What a filled cell could be read as. */
    public Family familyOf(Row row, int cell) {
        int from = row.trimmedStart(cell);
        int to = row.trimmedEnd(cell, from);
        if (time.parse(row.chars(), from, to, Answer.DAY_FIRST)) {
            return Family.TIME;
        } else if (number.parse(row.chars(), from, to, row.kind(cell) == Row.Kind.NUMBER, Answer.POINT)) {
            return Family.NUMBER;
        }
        Truth truth = Truth.parse(row.chars(), from, to);
        return truth == Truth.TRUE || truth == Truth.FALSE ? Family.BOOLEAN : Family.TEXT;
    }

    /** Whether a filled cell can be read as the sum of the numbers that a column has had, which are at least two. */
    public boolean isSum(Row row, int cell, Evidence above) {
        int from = row.trimmedStart(cell);
        int to = row.trimmedEnd(cell, from);
        return !above.freeText
                && above.numbers >= 2
                && above.sum != 0
                && Stream.of(Answer.POINT, Answer.COMMA)
                        .anyMatch(mark -> number.parse(row.chars(), from, to, row.kind(cell) == Row.Kind.NUMBER, mark)
                                && Math.abs(number.roughly() - above.sum) <= Math.abs(above.sum) * 1e-11);
    }

    boolean meansNull(char[] chars, int from, int to) {
        for (String word : nullIf) {
            if (word.length() == to - from && startsWith(chars, from, word)) {
                return true;
            }
        }
        return false;
    }

    static boolean startsWith(char[] chars, int from, String word) {
        for (int i = 0; i < word.length(); i++) {
            if (chars[from + i] != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
