package io.lakeferry.read.sheet;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakeferry.read.format.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.regex.Pattern;

/** Spells a workbook's numbers, which are doubles, as numbers, dates and times. */
final class Numbers {
    private static final long DAY_MILLIS = 86_400_000;

    /** Excel counts 29 February 1900, a day that never was. */
    private static final int FALSE_LEAP_DAY = 60;

    private static final long EPOCH_1900 = LocalDate.of(1899, 12, 30).toEpochDay();
    private static final long EPOCH_1904 = LocalDate.of(1904, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** Every decimal of this many digits is the shortest form of its double. */
    private static final int EXACT_DIGITS = 15;

    /** A time without a date that is this many days long is a date shown without its day. */
    private static final int LONGEST_TIME_DAYS = 366;

    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

    private final boolean from1904;

    Numbers(boolean from1904) {
        this.from1904 = from1904;
    }

    void addTo(Row row, String stored, NumberStyle style) {
        boolean plain = isPlain(stored);
        if (plain && style == NumberStyle.NUMBER) {
            row.add(Row.Kind.NUMBER, stored);
            return;
        }
        double value = plain || DECIMAL.matcher(stored).matches() ? NumberInput.parseDouble(stored, true) : Double.NaN;
        if (!Double.isFinite(value)) {
            row.add(Row.Kind.ERROR, stored);
        } else if (style == NumberStyle.NUMBER) {
            // Java 17's own Double.toString is not always the shortest.
            BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
            row.add(Row.Kind.NUMBER, Math.abs(shortest.scale()) > 50 ? shortest.toString() : shortest.toPlainString());
        } else {
            addTime(row, stored, Math.round(value * DAY_MILLIS), style);
        }
    }

    /** Whether the text needs no change. Whole numbers keep all digits, even more than Excel would show. */
    private static boolean isPlain(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int length = text.length();
        int point = text.indexOf('.');
        for (int i = start; i < length; i++) {
            if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
                return false;
            }
        }
        int whole = (point < 0 ? length : point) - start;
        return (whole == 1 || (whole > 1 && text.charAt(start) != '0'))
                && (point < 0 || (length - start <= EXACT_DIGITS + 1 && text.charAt(length - 1) > '0'));
    }

    /** Excel keeps times to the millisecond. */
    private void addTime(Row row, String stored, long millis, NumberStyle style) {
        long days = millis / DAY_MILLIS;
        boolean dateless = style == NumberStyle.TIME ? days < LONGEST_TIME_DAYS : !from1904 && days == 0 && millis > 0;
        long day = from1904 ? EPOCH_1904 + days : EPOCH_1900 + days + (days < FALSE_LEAP_DAY ? 1 : 0);
        if (Math.abs(days) > LAST_DAY - EPOCH_1900) {
            row.add(Row.Kind.ERROR, "#DATE " + stored);
        } else if (style == NumberStyle.DURATION || dateless) {
            row.add(Row.Kind.STRING, clock(new StringBuilder(millis < 0 ? "-" : ""), Math.abs(millis)));
        } else if (millis < 0 || day > LAST_DAY || isNoDay(days)) {
            row.add(Row.Kind.ERROR, "#DATE " + stored);
        } else {
            String date = LocalDate.ofEpochDay(day).toString();
            boolean whole = style == NumberStyle.DATE && millis % DAY_MILLIS == 0;
            row.add(Row.Kind.PLAIN, whole ? date : clock(new StringBuilder(date).append('T'), millis % DAY_MILLIS));
        }
    }

    private boolean isNoDay(long days) {
        return !from1904 && (days == 0 || days == FALSE_LEAP_DAY);
    }

    private static String clock(StringBuilder text, long millis) {
        twoDigits(text, millis / 3_600_000).append(':');
        twoDigits(text, millis / 60_000 % 60).append(':');
        twoDigits(text, millis / 1000 % 60);
        if (millis % 1000 != 0) {
            twoDigits(text.append('.'), millis % 1000 / 10).append(millis % 10);
        }
        return text.toString();
    }

    private static StringBuilder twoDigits(StringBuilder text, long value) {
        return text.append(value < 10 ? "0" : "").append(value);
    }
}
