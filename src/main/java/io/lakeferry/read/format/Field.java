package io.lakeferry.read.format;

import io.lakeferry.table.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file.
 *
 * @param position its cell in each row
 * @param text its name as the file writes it; empty if it has none
 * @param type what the file says that it holds; null where only the values can tell
 * @param added whether addColumns brings it, so that its position is among the added values
 */
public record Field(int position, String text, @Nullable ColumnType type, boolean added) {
    public Field(int position, String text, @Nullable ColumnType type) {
        this(position, text, type, false);
    }

    public Field(int position, String text) {
        this(position, text, null);
    }
}
