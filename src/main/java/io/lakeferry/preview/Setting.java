package io.lakeferry.preview;

/**
 * An option as a route file shows it.
 *
 * @param comment what stands above it
 */
public record Setting(String name, String value, String comment, Use use) {
    public enum Use {
        SET,
        /** Written as a placeholder, never as its value. */
        SECRET,
        /** Written as a comment that is ready to uncomment. */
        OFFERED
    }

    Setting offered(String newComment) {
        return new Setting(name, value, newComment, Use.OFFERED);
    }
}
