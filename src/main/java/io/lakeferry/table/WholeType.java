package io.lakeferry.table;

import java.util.regex.Pattern;

/** Databricks' DESCRIBE leaves out the fields of a struct after the first two dozen. A query gives them all. */
public final class WholeType {
    private static final Pattern CUT_SHORT = Pattern.compile("\\.\\.\\. \\d+ more fields?");

    private WholeType() {}

    /** Runs a query, and gives its one value. */
    public interface Asking<E extends Exception> {
        String valueOf(String query) throws E;
    }

    /** The column is quoted already, and the FROM clause starts with a space. */
    public static <E extends Exception> ColumnType of(ColumnType described, String column, String from, Asking<E> ask)
            throws E {
        // The aggregate gives a row although none is read.
        return CUT_SHORT.matcher(described.name()).find()
                ? ColumnType.parse(ask.valueOf("SELECT typeof(first(" + column + "))" + from + " WHERE false"))
                : described;
    }
}
