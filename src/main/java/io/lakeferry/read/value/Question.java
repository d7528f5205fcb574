package io.lakeferry.read.value;

/** The two things that a value such as 03/04/2026 or 1,234 leaves open. */
enum Question {
    DAY_ORDER(
            "dayOrder.",
            Answer.DAY_FIRST,
            "whether the day or the month comes first",
            "Set dateFormat, such as dateFormat=dd/MM/yyyy or dateFormat=MM/dd/yyyy."),
    DECIMAL_MARK(
            "decimalMark.",
            Answer.COMMA,
            "whether the comma or the point is the decimal mark",
            "Set decimalSeparator=point or decimalSeparator=comma.");

    /** Stored with a load, before a column's name. */
    final String key;

    /** Staged while nothing is known, and never loaded unless proven. */
    final Answer firstTry;

    final String wording;
    final String advice;

    Question(String key, Answer firstTry, String wording, String advice) {
        this.key = key;
        this.firstTry = firstTry;
        this.wording = wording;
        this.advice = advice;
    }
}
