package io.lakeferry.read.format;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A file's text as messages show it. */
public final class Shown {
    private static final int LONGEST = 60;
    private static final int LONGEST_NAME = 300;

    private Shown() {}

    /** In quotes, shortened, and with invisible characters spelled out, so that it cannot disturb a terminal. */
    public static String value(String text) {
        StringBuilder shown = new StringBuilder("\"");
        text.codePoints().limit(LONGEST).forEach(c -> shown.append(visible(c)));
        return shown.append(text.codePointCount(0, text.length()) > LONGEST ? "...\"" : "\"")
                .toString();
    }

    /** A name that a file gives, whole and without quotes. */
    public static String name(String text) {
        return text.codePoints().limit(LONGEST_NAME).mapToObj(Shown::visible).collect(Collectors.joining());
    }

    /** The first few items, and how many more there are. */
    public static String some(List<String> items) {
        int shown = Math.min(items.size(), 10);
        return String.join(", ", items.subList(0, shown))
                + (shown < items.size() ? " and " + (items.size() - shown) + " more" : "");
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String visible(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                switch (c) {
                    case '\n' -> "\\n";
                    case '\r' -> "\\r";
                    case '\t' -> "\\t";
                    default -> String.format(Locale.ROOT, "\\u%04X", c);
                };
            default -> Character.toString(c);
        };
    }
}
