package io.lakeferry.failure;

/** One line of what the check command found. */
public record Finding(Level level, String text) {
    public enum Level {
        OK,
        WARNING,
        FAILED
    }

    public Finding {
        text = Secrets.scrub(text);
    }

    public static Finding ok(String text) {
        return new Finding(Level.OK, text);
    }

    public static Finding warning(String text) {
        return new Finding(Level.WARNING, text);
    }

    public static Finding failed(String text) {
        return new Finding(Level.FAILED, text);
    }
}
