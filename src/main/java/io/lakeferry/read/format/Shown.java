package io.lakeferry.read.format;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A file's text as messages show it. */
public final class Shown {
    private static final int LONGEST = 60;
    private static final int LONGEST_NAME = 300;
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FFFE}\\x{FFFF}]");

    private Shown() {}

    /** In quotes, shortened, and with invisible characters spelled out, so that it cannot disturb a terminal. */
    public static String value(String text) {
        String start = start(text, LONGEST);
        return '"' + visible(start) + (start.length() < text.length() ? "...\"" : "\"");
    }

    /** A name that a file gives, whole and without quotes. */
    public static String name(String text) {
        return visible(start(text, LONGEST_NAME));
    }

    /**
     * Spells out the characters that could command a terminal, reorder a line or end it. The escapes are those that JSON
     * and YAML share, so inside their strings the text keeps its meaning.
     */
    public static String visible(String text) {
        return HIDDEN.matcher(text).replaceAll(hidden -> Matcher.quoteReplacement(escape(hidden.group())));
    }

    /** At most so many code points. */
    public static String start(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most));
    }

    /** The first few items, and how many more there are. */
    public static String some(List<String> items) {
        int shown = Math.min(items.size(), 10);
        return String.join(", ", items.subList(0, shown))
                + (shown < items.size() ? " and " + (items.size() - shown) + " more" : "");
    }

    /** As in "1 file" and "1,200 rows". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    private static String escape(String character) {
        return switch (character) {
            case "\n" -> "\\n";
            case "\r" -> "\\r";
            case "\t" -> "\\t";
            default ->
                character
                        .chars()
                        .mapToObj(unit -> String.format(Locale.ROOT, "\\u%04X", unit))
                        .collect(Collectors.joining());
        };
    }
}
