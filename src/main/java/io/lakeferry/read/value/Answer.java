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

    String wording() {
        return switch (this) {
            case DAY_FIRST -> "the day first";
            case MONTH_FIRST -> "the month first";
            case POINT -> "a decimal point";
            case COMMA -> "a decimal comma";
            case NONE, BOTH -> "no one convention";
        };
    }

    boolean isClear() {
        return this != NONE && this != BOTH;
    }

    Answer orElse(Answer other) {
        return isClear() ? this : other;
    }
}
