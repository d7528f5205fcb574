package io.lakeferry.testing;

/** Something that goes wrong with a statement. See {@link StandIn#inject}. */
public record Fault(String action, Moment moment, String sqlState, String message, long rows) {
    /** The point in a statement's life at which the fault strikes. */
    public enum Moment {
        /** Nothing has been looked at yet. */
        BEFORE_START,
        /** A COPY has read its files and holds them. Any other statement has not begun. */
        BEFORE_COMMIT,
        AFTER_COMMIT
    }

    /** The connection closes without an answer, and the statement gets no further. */
    public static Fault drop(Moment moment) {
        return of("DROP", moment);
    }

    /** The answer is a bare 503, and the statement gets no further. */
    public static Fault unavailable(Moment moment) {
        return of("UNAVAILABLE", moment);
    }

    /** The answer is a 503 with Retry-After, on which the driver sends the statement again. */
    public static Fault unavailableWithRetryAfter(Moment moment) {
        return of("UNAVAILABLE_WITH_RETRY_AFTER", moment);
    }

    /** The statement does not run. The message should start with the error class in square brackets. */
    public static Fault fail(String sqlState, String message) {
        return new Fault("FAIL", Moment.BEFORE_START, sqlState, message, 0);
    }

    /** The statement runs, but reports this many rows. */
    public static Fault miscount(long rows) {
        return new Fault("MISCOUNT", Moment.AFTER_COMMIT, "", "", rows);
    }

    /** The statement shows as running until it is released. */
    public static Fault hold(Moment moment) {
        return of("HOLD", moment);
    }

    /** The connection closes at once, while the statement lives on and waits to be released. */
    public static Fault dropAndHold(Moment moment) {
        return of("DROP_AND_HOLD", moment);
    }

    private static Fault of(String action, Moment moment) {
        return new Fault(action, moment, "", "", 0);
    }
}
