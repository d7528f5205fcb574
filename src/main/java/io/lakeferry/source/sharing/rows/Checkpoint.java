package io.lakeferry.source.sharing.rows;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One version of one table, as history stores it.
 *
 * @param schema the schema's digest. A list of changes does not show what the schema was before its first version.
 */
record Checkpoint(String tableId, long version, String schema) {
    /** Stands for the rows of a view, which no later state equals or follows from. */
    static final String UNVERSIONED = "unversioned";

    private static final Pattern FORM = Pattern.compile("(?s)version (\\d{1,18}) of (.*), schema (\\p{XDigit}+)");

    static Optional<Checkpoint> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new Checkpoint(parts.group(2), Long.parseLong(parts.group(1)), parts.group(3)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return "version " + version + " of " + tableId + ", schema " + schema;
    }
}
