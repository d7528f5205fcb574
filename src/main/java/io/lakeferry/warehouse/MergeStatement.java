package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.List;

/** The MERGE by key, which both warehouses spell alike. */
record MergeStatement(Dialect sql, Transfer transfer, Transfer.Merge merge) {
    String text() {
        List<String> clauses = new ArrayList<>();
        clauses.add("MERGE INTO " + sql.name(transfer.table()) + " AS t");
        clauses.add("USING (" + winners() + ") AS s");
        clauses.add("ON " + sameKey());
        Transfer.Deletion deletion = merge.deletion();
        if (deletion != null) {
            clauses.add(whenMatched() + " AND " + deletes(deletion) + " THEN DELETE");
        }
        List<String> updated = transfer.names().stream()
                .filter(column -> !merge.key().contains(column))
                .toList();
        if (!updated.isEmpty()) {
            clauses.add(whenMatched() + " THEN UPDATE SET "
                    + Dialect.join(updated, ", ", column -> sql.identifier(column) + " = " + source(column)));
        }
        clauses.add("WHEN NOT MATCHED" + (deletion == null ? "" : " AND NOT " + deletes(deletion)) + " THEN "
                + sql.insertFromSource(transfer.names()));
        return String.join("\n", clauses);
    }

    /**
     * For DuckDB, and a transfer that sets every column: deletes the rows that {@link #text} would overwrite, so that it
     * inserts them instead. Rows that share their key with another are left to it, since it keeps them all.
     */
    String makeWay() {
        String table = sql.name(transfer.table());
        return "DELETE FROM " + table + " AS t USING (" + winners() + ") AS s WHERE " + sameKey() + andNotOlder()
                + " AND NOT EXISTS (SELECT 1 FROM (SELECT " + sql.identifiers(merge.key()) + " FROM " + table
                + " GROUP BY ALL HAVING count(*) > 1) AS s WHERE " + sameKey() + ")";
    }

    private String sameKey() {
        return Dialect.join(merge.key(), " AND ", column -> target(column) + " = " + source(column));
    }

    /** One row for each key: MERGE would refuse two that match a row, and insert both if they match none. */
    private String winners() {
        List<String> order = new ArrayList<>(List.of(Transfer.FILE.name(), Column.ROW.name()));
        if (merge.orderBy() != null) {
            order.add(0, merge.orderBy());
        }
        return "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY " + sql.identifiers(merge.key()) + " ORDER BY "
                + Dialect.join(order, ", ", column -> sql.identifier(column) + " DESC") + ") AS _lakeferry_rank FROM "
                + sql.name(transfer.scratch()) + ") WHERE _lakeferry_rank = 1";
    }

    private String whenMatched() {
        return "WHEN MATCHED" + andNotOlder();
    }

    private String andNotOlder() {
        String orderBy = merge.orderBy();
        return orderBy == null ? "" : " AND coalesce(" + source(orderBy) + " >= " + target(orderBy) + ", true)";
    }

    private String deletes(Transfer.Deletion deletion) {
        ColumnType type = deletion.column().type();
        String column = source(deletion.column().name());
        String value = sql.literal(deletion.value());
        String test = type.kind() == ColumnType.Kind.STRING
                ? "lower(trim(" + column + ")) = lower(" + value + ")"
                : column + " = CAST(" + value + " AS " + sql.type(type) + ")";
        return "coalesce(" + test + ", false)";
    }

    private String target(String column) {
        return "t." + sql.identifier(column);
    }

    private String source(String column) {
        return "s." + sql.identifier(column);
    }
}
