package io.lakeferry.read;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.Secrets;
import java.io.IOException;
import java.util.List;

/** A file that cannot be loaded as it is. Other files may go on. */
public final class BadFile extends Failure {
    private static final long serialVersionUID = 1;

    private final String[] badRows;

    public BadFile(String message) {
        this(message, List.of(message));
    }

    BadFile(String message, List<String> badRows) {
        super(message);
        this.badRows = badRows.stream().map(Secrets::scrub).toArray(String[]::new);
    }

    public BadFile(String message, Exception cause) {
        super(message, cause);
        this.badRows = new String[] {getMessage()};
    }

    public static BadFile at(String file, long line, String problem) {
        return new BadFile(file + ", line " + line + ": " + problem);
    }

    public static BadFile unreadable(String file, IOException cause) {
        return new BadFile(file + " cannot be read: " + Causes.explain(cause) + ".", cause);
    }

    /** The first few problems, each a whole message. */
    public List<String> badRows() {
        return List.of(badRows);
    }
}
