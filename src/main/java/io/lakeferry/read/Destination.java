package io.lakeferry.read;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a batch's rows go into, and what its load asks of them.
 *
 * @param table null for a new table, whose types come from the values
 * @param mayChange whether the table may gain columns and wider types, which {@link Verdict.Ready} then shows
 * @param required the columns that each file must have and each row must fill, with the option that asks for each
 * @param numbered whether each staged row ends with {@link #ROW}
 * @param emptyCounts whether a file without rows says something, so that it too must have a header that fits
 */
public record Destination(
        @Nullable Table table, boolean mayChange, Map<String, String> required, boolean numbered, boolean emptyCounts) {
    /** Grows from each row of a file to the next. It is not among the columns of {@link Verdict.Ready}. */
    public static final Column ROW = new Column("_lakeferry_row", ColumnType.BIGINT);

    /** The table as it is, or a new one. */
    public static Destination of(@Nullable Table table) {
        return new Destination(table, false, Map.of(), false, false);
    }
}
