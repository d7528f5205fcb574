package io.lakeferry.read.value;

import org.jspecify.annotations.Nullable;

/** The words for true and false. */
enum Truth {
    TRUE("true"),
    FALSE("false"),
    YES("yes"),
    NO("no"),
    Y("y"),
    N("n"),
    T("t"),
    F("f"),
    ON("on"),
    OFF("off"),
    ONE("1"),
    ZERO("0");

    private static final Truth[] ALL = values();
    private static final int PAIR = 0b11;

    private final String word;

    Truth(String word) {
        this.word = word;
    }

    static @Nullable Truth parse(char[] chars, int from, int to) {
        if (to - from <= FALSE.word.length()) {
            for (Truth truth : ALL) {
                if (truth.matches(chars, from, to)) {
                    return truth;
                }
            }
        }
        return null;
    }

    /**
     * Whether the words with these bits make a column boolean. Besides true and false that takes both words of one
     * pair: NO alone is Norway, and F alone a grade.
     */
    static boolean provesBoolean(int bits) {
        int others = bits & ~PAIR;
        int lowest = Integer.numberOfTrailingZeros(others);
        return others == 0 || (lowest % 2 == 0 && others == PAIR << lowest);
    }

    @SuppressWarnings("EnumOrdinal") // Never stored.
    int bit() {
        return 1 << ordinal();
    }

    /** Digits are booleans only in a column that is known to be one. */
    boolean isWord() {
        return this != ONE && this != ZERO;
    }

    String staged() {
        return Integer.numberOfTrailingZeros(bit()) % 2 == 0 ? TRUE.word : FALSE.word;
    }

    /** Whether the text that spelled it is its staged form. */
    boolean isPlain(char[] chars, int from) {
        return (this == TRUE || this == FALSE) && Spellings.startsWith(chars, from, word);
    }

    private boolean matches(char[] chars, int from, int to) {
        if (to - from != word.length()) {
            return false;
        }
        for (int i = from; i < to; i++) {
            char c = chars[i];
            if ((c >= 'A' && c <= 'Z' ? c | 0x20 : c) != word.charAt(i - from)) {
                return false;
            }
        }
        return true;
    }
}
