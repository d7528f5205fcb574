package io.lakeferry.table;

/** A column of a table. Its name keeps its letter case, and matches without it. */
public record Column(String name, ColumnType type, boolean nullable) {
    public Column(String name, ColumnType type) {
        this(name, type, true);
    }
}
