package io.lakeferry.read.parquet;

import io.lakeferry.table.Column;
import org.jspecify.annotations.Nullable;

/**
 * How one of a file's columns gets into the table.
 *
 * @param way null when the values come from the value rules
 * @param checked whether the value rules see the column, if only to find a NULL
 * @param requiredBy the option that needs a value in every row
 */
record Passage(
        int position,
        Column column,
        Conversion.@Nullable Way way,
        boolean checked,
        @Nullable String requiredBy) {
    boolean needsNoRewrite() {
        return way != null && way.byCast() && !checked;
    }
}
