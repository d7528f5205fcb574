package io.lakeferry.read.format;

import io.lakeferry.table.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file.
 *
 * @param position its cell in each row
 * @param text its name as the file writes it; empty if it has none
 * @param type what the file says that it holds; null where only the values can tell
 */
public record Field(int position, String text, @Nullable ColumnType type) {
    public Field(int position, String text) {
        this(position, text, null);
    }
}
