package io.lakeferry.source.inbox;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of the file by which a sender says that another is complete. It lies in the same folder. */
final class DoneMarker {
    private static final Pattern TEMPLATE = Pattern.compile("([^{}/\\\\*?]*)(?:\\{(name|stem)}([^{}/\\\\*?]*))?");
    private static final Pattern EXTENSIONS =
            Pattern.compile("(?i)(?<=.)(\\.[a-z][a-z0-9]*)?(\\.(gz|bz2|xz|zst|zip|pgp|gpg|asc))*$");

    private final String before;
    private final String part;
    private final String after;

    private DoneMarker(String before, String part, String after) {
        this.before = before;
        this.part = part;
        this.after = after;
    }

    static DoneMarker parse(String text) {
        Matcher template = TEMPLATE.matcher(text);
        if (!template.matches() || text.matches("\\s*|\\{\\w+}")) {
            throw new IllegalArgumentException("use a file name such as {name}.done, {stem}.ok or _SUCCESS");
        }
        return template.group(2) == null
                ? new DoneMarker(text, "", "")
                : new DoneMarker(template.group(1), template.group(2), template.group(3));
    }

    /** A name without its extension, and those of any compression or encryption. */
    static String stem(String name) {
        return EXTENSIONS.matcher(name).replaceFirst("");
    }

    /** The marker for the file with this name. */
    String nameFor(String name) {
        return switch (part) {
            case "name" -> before + name + after;
            case "stem" -> before + stem(name) + after;
            default -> before;
        };
    }

    boolean isMarker(String name) {
        return part.isEmpty() ? name.equals(before) : name.startsWith(before) && name.endsWith(after);
    }
}
