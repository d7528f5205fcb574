package io.lakeferry.table;

import java.util.Arrays;
import java.util.Optional;

/** The columns that Lakeferry fills itself: in the tables it creates, and in any other table that has them. */
public enum Lineage {
    SOURCE_FILE(new Column("_source_file", ColumnType.STRING)),
    BATCH_ID(new Column("_batch_id", ColumnType.STRING)),
    LOADED_AT(new Column("_loaded_at", ColumnType.TIMESTAMP));

    @SuppressWarnings("ImmutableEnumChecker") // Column is a record of immutable values.
    private final Column column;

    Lineage(Column column) {
        this.column = column;
    }

    public Column column() {
        return column;
    }

    /** Empty also for a column of the same name and another type, which is its owner's. */
    static Optional<Lineage> of(Column candidate) {
        return named(candidate.name()).filter(lineage -> lineage.column.type().equals(candidate.type()));
    }

    public static Optional<Lineage> named(String name) {
        return Arrays.stream(values())
                .filter(lineage -> lineage.column.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
