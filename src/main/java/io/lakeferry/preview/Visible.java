package io.lakeferry.preview;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells out the characters that could command a terminal, reorder a line or end it. */
public final class Visible {
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FFFE}\\x{FFFF}]");

    private Visible() {}

    /** The escapes are those that JSON and YAML share, so inside their strings the text keeps its meaning. */
    public static String text(String text) {
        return HIDDEN.matcher(text).replaceAll(hidden -> Matcher.quoteReplacement(escape(hidden.group())));
    }

    /** In double quotes, as JSON and YAML read them. */
    public static String quoted(String text) {
        return '"' + text(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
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
