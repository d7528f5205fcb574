package io.lakeferry.read.value;

import io.lakeferry.read.format.Field;
import io.lakeferry.table.Column;

/** A field of a file, and the column that it fills. A guessed column's type is not known yet. */
public record Slot(Field field, Column column, Typing typing) {
    /** Where a column's type comes from. */
    public enum Typing {
        GUESSED,
        /** The table, or an earlier pass. */
        KNOWN,
        /** The types option names the column, so that 007 and $5 are numbers if its type says so. */
        DECLARED
    }
}
