package io.lakeferry.read.value;

/** What is known about one {@link Question}. */
public enum Answer {
    NONE,
    DAY_FIRST,
    MONTH_FIRST,
    POINT,
    COMMA,
    /** Values disagree. */
    BOTH;

    Answer and(Answer other) {
        return this == NONE || this == other ? other : other == NONE ? this : BOTH;
    }

    boolean isClear() {
        return this != NONE && this != BOTH;
    }

    Answer orElse(Answer other) {
        return isClear() ? this : other;
    }
}
