package io.lakeferry.read.value;

import io.lakeferry.read.StagedCsv;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Reads one number after another, in everyday spellings, into plain form: digits with a minus and a point. */
final class NumberText {
    private static final int LONGEST = 400;
    private static final int LONG_DIGITS = 18;
    private static final double[] POWERS = IntStream.rangeClosed(0, LONG_DIGITS)
            .mapToDouble(n -> Math.pow(10, n))
            .toArray();
    private static final String GROUP_MARKS = " \u00A0\u202F\u2009'\u2019";

    /** Digits before the point, without leading zeros. */
    int wholeDigits;

    int scale;

    /** Whether the source is already in plain form. */
    boolean plain;

    /** Whether 1,234 or 1.234 was read as assumed. */
    boolean ambiguous;

    Answer proves = Answer.NONE;

    /** A leading zero, a currency sign or the shape of an IP address: a number only where the user says so. */
    boolean code;

    /** Such as +47, (12), 12 345 or 1E5, which are numbers among fractions and may be codes elsewhere. */
    boolean doubtful;

    boolean plus;

    private final Answer fixed;
    private char[] buffer = new char[48];

    /** The plain form is text[start, end), with its point, if any, at point. */
    private char[] text = buffer;

    private int start;
    private int point;
    private int end;
    private long mantissa;

    /** What is left of the source while signs and the exponent are taken off. */
    private int left;

    private int right;
    private boolean negative;

    NumberText(Answer fixed) {
        this.fixed = fixed;
    }

    /** A typed number is known to have a decimal point. */
    boolean parse(char[] chars, int from, int to, boolean typed, Answer assumed) {
        Answer given = typed ? Answer.POINT : fixed;
        ambiguous = false;
        proves = Answer.NONE;
        code = false;
        doubtful = false;
        plus = false;
        plain = to - from <= LONGEST && scanPlain(chars, from, to) && readsAsPlain(given, assumed);
        if (plain) {
            return true;
        }
        boolean parsed = to - from <= LONGEST && parseSpelled(chars, from, to, given, assumed);
        doubtful &= !typed;
        return parsed;
    }

    private boolean readsAsPlain(Answer given, Answer assumed) {
        if (scale == 0 || given != Answer.NONE) {
            return scale == 0 || given == Answer.POINT;
        }
        ambiguous = scale == 3 && wholeDigits >= 1 && wholeDigits <= 3;
        proves = ambiguous ? Answer.NONE : Answer.POINT;
        return !ambiguous || assumed == Answer.POINT;
    }

    private boolean scanPlain(char[] chars, int from, int to) {
        int first = chars[from] == '-' ? from + 1 : from;
        int mark = to;
        long digits = 0;
        for (int i = first; i < to; i++) {
            char c = chars[i];
            if (isDigit(c)) {
                digits = digits * 10 + (c - '0');
            } else if (c == '.' && mark == to) {
                mark = i;
            } else {
                return false;
            }
        }
        if (mark == first || mark == to - 1 || (chars[first] == '0' && mark > first + 1)) {
            return false;
        }
        text = chars;
        start = from;
        point = mark;
        end = to;
        mantissa = first > from ? -digits : digits;
        wholeDigits = chars[first] == '0' ? 0 : mark - first;
        scale = Math.max(0, to - mark - 1);
        return true;
    }

    private boolean parseSpelled(char[] chars, int from, int to, Answer given, Answer assumed) {
        left = from;
        right = to;
        takeSigns(chars);
        if (left >= right || !(isDigit(chars[left]) || chars[left] == '.' || chars[left] == ',')) {
            return false;
        }
        int exponentEnd = right;
        takeExponent(chars);
        Answer mark = given != Answer.NONE ? given : findMark(chars, right < exponentEnd, assumed);
        int length = copyDigits(chars, mark == Answer.COMMA ? ',' : '.');
        if (length < 0) {
            return false;
        }
        if (right < exponentEnd) {
            doubtful |= isDigit(chars[right + 1]) && proves == Answer.NONE;
            char[] expanded = new BigDecimal(
                            new String(buffer, 0, length) + new String(chars, right, exponentEnd - right))
                    .toPlainString()
                    .toCharArray();
            return scanPlain(expanded, 0, expanded.length);
        }
        return scanPlain(buffer, 0, length);
    }

    private void takeSigns(char[] chars) {
        takeCurrency(chars);
        negative = false;
        if (right - left < 2) {
            return;
        }
        char first = chars[left];
        char last = chars[right - 1];
        if (first == '-' || first == '\u2212' || first == '+') {
            left++;
            plus = first == '+';
            negative = !plus;
            doubtful = plus;
        } else if (last == '-' || (first == '(' && last == ')')) {
            left += last == ')' ? 1 : 0;
            right--;
            negative = true;
            doubtful = true;
        }
        if (!code) {
            takeCurrency(chars);
        }
    }

    private void takeCurrency(char[] chars) {
        if (right - left < 2) {
            return;
        }
        if (Character.getType(chars[left]) == Character.CURRENCY_SYMBOL) {
            code = true;
            left += Character.isSpaceChar(chars[left + 1]) ? 2 : 1;
        } else if (Character.getType(chars[right - 1]) == Character.CURRENCY_SYMBOL) {
            code = true;
            right -= Character.isSpaceChar(chars[right - 2]) ? 2 : 1;
        }
    }

    private void takeExponent(char[] chars) {
        int at = right - 1;
        while (at > left && right - at <= 3 && isDigit(chars[at])) {
            at--;
        }
        if (at == right - 1) {
            return;
        }
        if (at > left && (chars[at] == '+' || chars[at] == '-')) {
            at--;
        }
        if (at > left && (chars[at] == 'e' || chars[at] == 'E')) {
            right = at;
        }
    }

    private Answer findMark(char[] chars, boolean hasExponent, Answer assumed) {
        int marks = 0;
        int last = -1;
        boolean repeated = false;
        for (int i = left; i < right; i++) {
            if (!isDigit(chars[i])) {
                repeated = last >= 0 && chars[last] == chars[i];
                last = i;
                marks++;
            }
        }
        ambiguous = false;
        if (last < 0 || (chars[last] != '.' && chars[last] != ',')) {
            return Answer.POINT;
        }
        if (marks == 1 && !hasExponent && couldGroup(chars, last)) {
            ambiguous = true;
            return assumed;
        }
        proves = (chars[last] == '.') != repeated ? Answer.POINT : Answer.COMMA;
        return proves;
    }

    private boolean couldGroup(char[] chars, int mark) {
        return right - mark == 4 && mark > left && mark - left <= 3 && chars[left] != '0';
    }

    /** Writes the plain form to the buffer, and returns its length, or -1 for what is no number. */
    private int copyDigits(char[] chars, char decimalMark) {
        if (buffer.length < right - left + 2) {
            buffer = new char[LONGEST + 2];
        }
        int mark = left;
        while (mark < right && chars[mark] != decimalMark) {
            mark++;
        }
        if (!isGrouped(chars, mark) || (mark == left && mark >= right - 1)) {
            return -1;
        }
        int length = copyWhole(chars, mark);
        doubtful |= mark == right - 1;
        if (mark < right - 1) {
            buffer[length++] = '.';
        }
        for (int i = mark + 1; i < right; i++) {
            if (!isDigit(chars[i])) {
                return -1;
            }
            buffer[length++] = chars[i];
        }
        return length;
    }

    private int copyWhole(char[] chars, int mark) {
        int length = 0;
        if (negative) {
            buffer[length++] = '-';
        }
        int first = length;
        for (int i = left; i < mark; i++) {
            if (isDigit(chars[i]) && (length > first || chars[i] != '0')) {
                buffer[length++] = chars[i];
            }
        }
        if (length == first) {
            buffer[length++] = '0';
        }
        code |= chars[left] == '0' && mark > left + 1;
        return length;
    }

    /** Whether the whole part is bare digits, or groups of three, or India's groups of two before the last. */
    private boolean isGrouped(char[] chars, int mark) {
        int previous = -1;
        int groups = 1;
        for (int i = left; i < mark; i++) {
            char c = chars[i];
            if (isDigit(c)) {
                continue;
            }
            int size = i - previous - 1;
            boolean fits = previous < 0
                    ? startsGroups(chars, i)
                    : c == chars[previous] && (size == 3 || (size == 2 && c == ','));
            if (!fits) {
                return false;
            }
            previous = i;
            groups++;
        }
        if (previous >= 0) {
            doubtful |= chars[previous] == ' ';
            code |= groups == 4 && mark == right && chars[previous] == '.' && isAddress(chars);
        }
        return previous < 0 || mark - previous == 4;
    }

    private boolean startsGroups(char[] chars, int at) {
        char c = chars[at];
        return at > left
                && at - left <= 3
                && chars[left] != '0'
                && (c == '.' || c == ',' || GROUP_MARKS.indexOf(c) >= 0);
    }

    private boolean isAddress(char[] chars) {
        return Arrays.stream(StringUtils.split(new String(chars, left, right - left), '.'))
                .allMatch(group -> group.length() < 3 || group.compareTo("255") <= 0);
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Whether the digits past this many after the point are all zeros. */
    boolean fitsScale(int places) {
        for (int i = point + 1 + places; i < end; i++) {
            if (text[i] != '0') {
                return false;
            }
        }
        return true;
    }

    /** Whether the whole part fits a signed integer of this many bits. */
    boolean fitsBits(int bits) {
        if (wholeDigits + scale > LONG_DIGITS || scale > 0) {
            return new BigInteger(new String(text, start, point - start)).bitLength() < bits;
        }
        return mantissa >> (bits - 1) == mantissa >> (Long.SIZE - 1);
    }

    /** Whether a FLOAT or DOUBLE gives the same digits back. */
    boolean fitsBinary(boolean single) {
        if (wholeDigits + scale <= (single ? 6 : 15)) {
            return true;
        }
        String written = new String(text, start, end - start);
        BigDecimal exact = new BigDecimal(written).stripTrailingZeros();
        double stored = single ? Float.parseFloat(written) : Double.parseDouble(written);
        return Double.isFinite(stored)
                && (new BigDecimal(stored)
                                        .round(new MathContext(exact.precision(), RoundingMode.HALF_EVEN))
                                        .compareTo(exact)
                                == 0
                        || new BigDecimal(single ? Float.toString((float) stored) : Double.toString(stored))
                                        .compareTo(exact)
                                == 0);
    }

    /** Good enough to recognise a sum. */
    double roughly() {
        return wholeDigits + scale > LONG_DIGITS
                ? Double.parseDouble(new String(text, start, end - start))
                : (double) mantissa / POWERS[scale];
    }

    /** Writes the plain form, with at most this many digits after the point. */
    void write(StagedCsv out, int places) {
        out.ascii(text, start, places >= scale ? end : places == 0 ? point : point + 1 + places);
    }
}
