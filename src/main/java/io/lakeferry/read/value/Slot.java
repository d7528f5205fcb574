package io.lakeferry.read.value;

import io.lakeferry.read.format.Field;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Widening;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file, and the column that it fills. A guessed column's type is not known yet.
 *
 * @param requiredBy the option that needs a value here in every row
 * @param growth null unless the table has the column already
 */
public record Slot(
        Field field,
        Column column,
        Typing typing,
        @Nullable String requiredBy,
        @Nullable Growth growth) {
    /** Where a column's type comes from. */
    public enum Typing {
        GUESSED,
        /** The table, or an earlier pass. */
        KNOWN,
        /** The types option names the column, so that 007 and $5 are numbers if its type says so. */
        DECLARED
    }

    /**
     * Whether and how a column may widen.
     *
     * @param declared what the types option says, which is then the only type to widen to
     */
    public record Growth(boolean allowed, @Nullable ColumnType declared) {}

    /** The type that has this room, if the column could become it without loss. */
    public Optional<ColumnType> widened(Room room) {
        return Optional.ofNullable(growth)
                .map(way -> way.declared() != null ? way.declared() : room.beyond(column.type()))
                .filter(wider -> Widening.allows(column.type(), wider));
    }

    public Slot knownAs(ColumnType type) {
        return new Slot(field, new Column(column.name(), type), Typing.KNOWN, requiredBy, growth);
    }

    public Slot neededBy(String option) {
        return new Slot(field, column, typing, option, growth);
    }

    /** Whether a value here can make its row bad. */
    public boolean refusesValues() {
        return typing != Typing.GUESSED || requiredBy != null;
    }
}
