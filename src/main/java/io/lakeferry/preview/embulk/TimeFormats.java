package io.lakeferry.preview.embulk;

import static java.util.Map.entry;

import io.lakeferry.read.value.TimePattern;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Ruby's formats for times, as dateFormat and timestampFormat. */
final class TimeFormats {
    /** These are read without a pattern. */
    private static final Pattern EVERYDAY =
            Pattern.compile("%Y([-/])%m\\1%d([ T]%[Hk]:%M(:%S(\\.%\\d?[NL])?)?( ?(%:?z|Z|UTC))?)?");

    private static final Pattern TOKEN = Pattern.compile("(?s)%[-:\\d]?.?|[A-Za-z]+|.");

    private static final Map<String, String> LETTERS = Map.ofEntries(
            entry("%Y", "yyyy"),
            entry("%y", "yy"),
            entry("%m", "MM"),
            entry("%-m", "M"),
            entry("%b", "MMM"),
            entry("%B", "MMMM"),
            entry("%d", "dd"),
            entry("%-d", "d"),
            entry("%e", "d"),
            entry("%a", "EEE"),
            entry("%A", "EEEE"),
            entry("%H", "HH"),
            entry("%k", "H"),
            entry("%I", "hh"),
            entry("%l", "h"),
            entry("%p", "a"),
            entry("%M", "mm"),
            entry("%S", "ss"),
            entry("%L", "SSS"),
            entry("%3N", "SSS"),
            entry("%6N", "SSSSSS"),
            entry("%z", "XX"),
            entry("%:z", "XXX"),
            entry("%Z", "z"));

    private TimeFormats() {}

    /** False for a format that has no equal, or that would take the place of another. */
    static boolean carry(String written, Carried carried) {
        String format = written.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S");
        if (EVERYDAY.matcher(format).matches()) {
            return true;
        }
        String pattern;
        try {
            pattern = TOKEN.matcher(format)
                    .results()
                    .map(MatchResult::group)
                    .map(TimeFormats::translate)
                    .collect(Collectors.joining());
            new TimePattern(pattern);
        } catch (IllegalArgumentException unequalled) {
            return false;
        }
        String option = format.matches(".*%[HkIl].*") ? "timestampFormat" : "dateFormat";
        return carried.options.computeIfAbsent(option, unused -> pattern).equals(pattern);
    }

    private static String translate(String token) {
        if (!token.startsWith("%")) {
            return token.equals("'") ? "''" : token.matches("[A-Za-z]+|[\\[\\]{}#]") ? "'" + token + "'" : token;
        }
        String letters = LETTERS.get(token);
        if (letters == null) {
            throw new IllegalArgumentException(token + " has no equal");
        }
        return letters;
    }
}
