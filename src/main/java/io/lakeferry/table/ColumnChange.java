package io.lakeferry.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that a table gains, or that becomes wider.
 *
 * @param before null for a new column
 */
public record ColumnChange(Column column, @Nullable ColumnType before) {
    /** What the table lacks to take these columns. Nothing ever narrows, so a stale wish changes nothing. */
    public static List<ColumnChange> toTake(Table table, List<Column> wanted) {
        List<ColumnChange> changes = new ArrayList<>();
        for (Column column : wanted) {
            Column existing = table.column(column.name()).orElse(null);
            if (existing == null) {
                changes.add(new ColumnChange(column, null));
            } else if (Widening.follows(existing.type(), column.type())) {
                changes.add(new ColumnChange(column, existing.type()));
            }
        }
        return changes;
    }

    @Override
    public String toString() {
        return before == null
                ? "new column " + column.name() + " " + column.type()
                : "column " + column.name() + " widened from " + before + " to " + column.type();
    }
}
