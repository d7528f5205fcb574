package io.lakeferry.read.value;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.List;

/** Reads the date at the start of a text, and is the cursor with which {@link TimeText} goes on. */
final class DateText {
    private static final List<String> MONTHS =
            Arrays.stream(Month.values()).map(Month::name).toList();

    int year;
    int month;
    int day;

    /** Whether day and month are bare numbers before the year, and so still stand in the order written. */
    boolean orderOpen;

    /** Whether it is yyyy-MM-dd. */
    boolean iso;

    /** How many digits the last {@link #number} had. */
    int digits;

    private char[] chars = new char[0];
    private int at;
    private int end;

    boolean parse(char[] text, int from, int to) {
        chars = text;
        at = from;
        end = to;
        orderOpen = false;
        iso = false;
        int first = number(4);
        if (digits == 0) {
            return monthFirst();
        }
        return digits == 4 ? yearFirst(first, from) : digits <= 2 && yearLast(first);
    }

    private boolean yearFirst(int first, int from) {
        year = first;
        char mark = peek();
        if (!skipDateMark()) {
            return false;
        }
        month = number(2);
        int monthDigits = digits;
        if (digits == 0) {
            month = monthName();
        }
        if (!skip(mark)) {
            return false;
        }
        day = number(2);
        boolean padded = monthDigits == 2 && at - from == 10;
        iso = padded && mark == '-';
        // 2024.1.2 is more often a version.
        return padded || mark != '.';
    }

    private boolean yearLast(int first) {
        day = first;
        char mark = peek();
        boolean marked = skipDateMark();
        month = number(2);
        if (digits > 0) {
            orderOpen = true;
            return marked && skip(mark) && fullYear();
        }
        skipOrdinal();
        skip(' ');
        month = monthName();
        return month > 0 && yearAfterName();
    }

    private boolean monthFirst() {
        month = monthName();
        if (month == 0) {
            return false;
        }
        skipDateMark();
        skip(' ');
        day = number(2);
        skipOrdinal();
        return !NumberText.isDigit(peek()) && yearAfterName();
    }

    private boolean yearAfterName() {
        skipDateMark();
        skip(',');
        skip(' ');
        return fullYear();
    }

    private boolean fullYear() {
        year = number(4);
        return digits == 4;
    }

    /** From 1 to 12, for an English name or at least its first three letters; else 0. */
    private int monthName() {
        int from = at;
        while (at - from < 10 && Character.isLetter(peek())) {
            at++;
        }
        for (int i = 0; i < MONTHS.size() && at - from >= 3; i++) {
            if (at - from <= MONTHS.get(i).length() && matches(from, MONTHS.get(i), at - from)) {
                return i + 1;
            }
        }
        return 0;
    }

    private boolean skipOrdinal() {
        return skip("ST") || skip("ND") || skip("RD") || skip("TH");
    }

    private boolean skipDateMark() {
        return skip('-') || skip('/') || skip('.');
    }

    boolean exists() {
        return year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    void swapDayAndMonth() {
        int first = day;
        day = month;
        month = first;
    }

    void set(LocalDate date) {
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
    }

    int number(int mostDigits) {
        int from = at;
        int limit = Math.min(end, from + mostDigits);
        int value = 0;
        int i = from;
        while (i < limit && NumberText.isDigit(chars[i])) {
            value = value * 10 + (chars[i++] - '0');
        }
        at = i;
        digits = i - from;
        return value;
    }

    boolean atEnd() {
        return at == end;
    }

    char peek() {
        return at < end ? chars[at] : '\0';
    }

    boolean skip(char c) {
        boolean found = at < end && chars[at] == c;
        at += found ? 1 : 0;
        return found;
    }

    /** The word is given in upper case, and matches in any. */
    boolean skip(String word) {
        boolean found = end - at >= word.length() && matches(at, word, word.length());
        at += found ? word.length() : 0;
        return found;
    }

    private boolean matches(int from, String word, int count) {
        for (int i = 0; i < count; i++) {
            if ((chars[from + i] & ~0x20) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
