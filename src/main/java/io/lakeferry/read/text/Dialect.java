package io.lakeferry.read.text;

import org.jspecify.annotations.Nullable;

/**
 * How a text separates and encloses its fields.
 *
 * <p>FastCSV's fast parser knows neither escapes nor long delimiters. So each is masked as one of Unicode's
 * noncharacters before parsing, and put back afterwards.
 */
record Dialect(
        String delimiter,
        @Nullable Character quote,
        @Nullable Character escape) {
    static final char ESCAPED_QUOTE = '\uFDD0';
    static final char ESCAPED_DELIMITER = '\uFDD1';
    static final char ESCAPED_ESCAPE = '\uFDD2';
    static final char LONG_DELIMITER = '\uFDD3';

    /** No field starts with the second half of a surrogate pair. */
    private static final char NO_QUOTE = '\uDC00';

    boolean isMasked() {
        return escape != null || delimiter.length() > 1;
    }

    char delimiterChar() {
        return delimiter.length() > 1 ? LONG_DELIMITER : delimiter.charAt(0);
    }

    char quoteChar() {
        return quote == null ? NO_QUOTE : quote;
    }

    static boolean isMask(char c) {
        return c >= ESCAPED_QUOTE && c <= LONG_DELIMITER;
    }

    /** The text without masks: as a value, or with its escapes as the file has it. */
    String unmask(char[] chars, int from, int to, boolean keepEscapes) {
        StringBuilder text = new StringBuilder(to - from);
        for (int i = from; i < to; i++) {
            char c = chars[i];
            if (!isMask(c) || !isMasked()) {
                text.append(c);
                continue;
            }
            if (keepEscapes && c != LONG_DELIMITER) {
                text.append(escape);
            }
            text.append(
                    switch (c) {
                        case ESCAPED_QUOTE -> String.valueOf(quote);
                        case ESCAPED_ESCAPE -> String.valueOf(escape);
                        default -> delimiter;
                    });
        }
        return text.toString();
    }
}
