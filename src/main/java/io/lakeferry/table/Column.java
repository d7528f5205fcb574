package io.lakeferry.table;

/** A column of a table. Its name keeps its letter case, and matches without it. */
public record Column(String name, ColumnType type, boolean nullable) {
    /** In staged rows and scratch tables: grows from each row of a file to the next. */
    public static final Column ROW = new Column("_lakeferry_row", ColumnType.BIGINT);

    public Column(String name, ColumnType type) {
        this(name, type, true);
    }
}
