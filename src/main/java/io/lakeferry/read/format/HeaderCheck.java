package io.lakeferry.read.format;

import io.lakeferry.read.value.Family;
import io.lakeferry.read.value.Spellings;
import io.lakeferry.read.value.ValueRules;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Notices a first row that is data, which would otherwise be lost as the names of the columns. */
final class HeaderCheck {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private HeaderCheck() {}

    static boolean looksLikeData(Row first, List<Row> below, ValueRules rules) {
        Spellings spellings = new Spellings(rules);
        boolean alike = false;
        for (int cell = 0; cell < first.size(); cell++) {
            if (!first.isFilled(cell)) {
                continue;
            }
            int position = cell;
            Family own = spellings.familyOf(first, cell);
            Optional<Family> values = below.stream()
                    .filter(row -> row.isFilled(position))
                    .findFirst()
                    .map(row -> spellings.familyOf(row, position));
            if (own == Family.TEXT && values.orElse(Family.TEXT) != Family.TEXT) {
                return false;
            }
            alike |= (own == Family.NUMBER || own == Family.TIME)
                    && values.orElse(own) == own
                    && !isAmongYears(first, cell);
        }
        return alike;
    }

    private static boolean isAmongYears(Row row, int cell) {
        return isYear(row, cell) && (isYear(row, cell + 1) || (cell > 0 && isYear(row, cell - 1)));
    }

    private static boolean isYear(Row row, int cell) {
        return YEAR.matcher(row.trimmed(cell)).matches();
    }
}
