package io.lakeferry.preview;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * A staged value read as a number or a time, in the one spelling that equal values share: {@code 1.50} as {@code 1.5},
 * and midnight as its date. It is used again for each value, and mostly points into the staged bytes.
 */
final class Reading {
    static final int DATE_LENGTH = 10;

    private static final int LONGEST_TIME = 26;
    private static final byte[] ZERO = {'0'};
    private static final Pattern EXPONENT = Pattern.compile("-?\\d{1,40}(\\.\\d{1,40})?[eE][-+]?\\d{1,3}");

    byte[] bytes = ZERO;
    int from;
    int to;
    boolean isNumber;

    private final byte[] time = new byte[LONGEST_TIME];

    /** False for a value that only a column of text or booleans can hold. */
    boolean read(byte[] staged, int start, int end) {
        isNumber = true;
        return start < end
                && (readPlainNumber(staged, start, end)
                        || readTime(staged, start, end)
                        || readRareNumber(staged, start, end));
    }

    private boolean readPlainNumber(byte[] staged, int start, int end) {
        int digits = staged[start] == '-' ? start + 1 : start;
        int point = skipDigits(staged, digits, end);
        int last = end;
        if (point == digits || (point < end && (staged[point] != '.' || skipDigits(staged, point + 1, end) < end))) {
            return false;
        }
        while (last > point && (staged[last - 1] == '0' || last - 1 == point)) {
            last--;
        }
        boolean zero = last == digits + 1 && staged[digits] == '0';
        return found(staged, zero ? digits : start, last);
    }

    private boolean readTime(byte[] staged, int start, int end) {
        int length = end - start;
        if (length < DATE_LENGTH || length > LONGEST_TIME || staged[start + 4] != '-' || staged[start + 7] != '-') {
            return false;
        }
        isNumber = false;
        while (length > DATE_LENGTH && "0:. T".indexOf(staged[start + length - 1]) >= 0) {
            length--;
        }
        if (length == DATE_LENGTH || staged[start + DATE_LENGTH] == ' ') {
            return found(staged, start, start + length);
        }
        System.arraycopy(staged, start, time, 0, length);
        time[DATE_LENGTH] = ' ';
        return found(time, 0, length);
    }

    private boolean readRareNumber(byte[] staged, int start, int end) {
        String text = new String(staged, start, Math.min(end - start, Value.LONGEST), US_ASCII);
        if (EXPONENT.matcher(text).matches()) {
            byte[] plain = new BigDecimal(text).toPlainString().getBytes(US_ASCII);
            return readPlainNumber(plain, 0, plain.length);
        }
        return (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity")) && found(staged, start, end);
    }

    private boolean found(byte[] source, int start, int end) {
        bytes = source;
        from = start;
        to = end;
        return true;
    }

    /** Orders two numbers in this spelling. As in the warehouse, NaN is the greatest. */
    static int compareNumbers(byte[] value, int from, int to, byte[] other) {
        boolean negative = value[from] == '-';
        if (negative != (other[0] == '-')) {
            return negative ? -1 : 1;
        }
        int sign = negative ? 1 : 0;
        int order = Integer.compare(magnitude(value, from + sign, to), magnitude(other, sign, other.length));
        if (order == 0) {
            order = compareBytes(value, from, to, other);
        }
        return negative ? -order : order;
    }

    /** The order of code points, which is also that of times. */
    static int compareBytes(byte[] value, int from, int to, byte[] other) {
        // Most values differ from the extremes at once, and the library's set-up costs more than this.
        if (from < to && other.length > 0 && value[from] != other[0]) {
            return Byte.compareUnsigned(value[from], other[0]);
        }
        return Arrays.compareUnsigned(value, from, to, other, 0, other.length);
    }

    private static int magnitude(byte[] number, int from, int to) {
        return number[from] > '9' ? Integer.MAX_VALUE : skipDigits(number, from, to) - from;
    }

    private static int skipDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }
}
