package io.lakeferry.read.value;

import io.lakeferry.read.format.Field;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file, and the column that it fills. A guessed column's type is not known yet.
 *
 * @param requiredBy the option that needs a value here in every row
 */
public record Slot(
        Field field, Column column, Typing typing, @Nullable String requiredBy) {
    /** Where a column's type comes from. */
    public enum Typing {
        GUESSED,
        /** The table, or an earlier pass. */
        KNOWN,
        /** The types option names the column, so that 007 and $5 are numbers if its type says so. */
        DECLARED
    }

    public Slot knownAs(ColumnType type) {
        return new Slot(field, new Column(column.name(), type), Typing.KNOWN, requiredBy);
    }

    public Slot neededBy(String option) {
        return new Slot(field, column, typing, option);
    }

    /** Whether a value here can make its row bad. */
    public boolean refusesValues() {
        return typing != Typing.GUESSED || requiredBy != null;
    }
}
