package io.lakeferry.read.value;

import io.lakeferry.table.ColumnType;

/** How a guessed column's values are staged while its type is still open. */
public enum Form {
    /** No value has been seen. Typed values are staged as such, and empty text as text. */
    UNKNOWN,
    TEXT,
    /** Numbers, booleans or dates. */
    VALUES,
    /** Timestamps, among which a date is its midnight in the load's zone. */
    INSTANTS;

    public static Form of(ColumnType type) {
        return switch (type.kind()) {
            case STRING -> TEXT;
            case TIMESTAMP -> INSTANTS;
            default -> VALUES;
        };
    }
}
