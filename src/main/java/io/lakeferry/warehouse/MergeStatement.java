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
        clauses.add("WHEN NOT MATCHED" + andNotDeleting() + " THEN " + sql.insertFromSource(transfer.names()));
        return String.join("\n", clauses);
    }

    /**
     * The same for DuckDB, in steps of one transaction. Its MERGE holds every new value in memory until the commit, and
     * these spill to disk. No column may be called rowid.
     */
    List<String> inSteps() {
        String table = sql.name(transfer.table());
        String scratch = sql.name(transfer.scratch());
        String overwrites = sameKey() + andNotOlder();
        String columns = sql.identifiers(transfer.names());
        return List.of(
                "DELETE FROM " + scratch + " WHERE rowid IN (SELECT rowid FROM " + scratch + " QUALIFY " + rank()
                        + " > 1)",
                "CREATE TEMP TABLE _lakeferry_updated AS SELECT t.* REPLACE ("
                        + Dialect.join(
                                transfer.names(), ", ", column -> source(column) + " AS " + sql.identifier(column))
                        + ") FROM " + table + " AS t JOIN " + scratch + " AS s ON " + overwrites + andNotDeleting(),
                "DELETE FROM " + table + " AS t USING " + scratch + " AS s WHERE " + overwrites,
                "INSERT INTO " + table + " FROM temp.main._lakeferry_updated",
                "DROP TABLE temp.main._lakeferry_updated",
                "INSERT INTO " + table + " (" + columns + ") SELECT " + columns + " FROM " + scratch
                        + " AS s WHERE NOT EXISTS (SELECT 1 FROM " + table + " AS t WHERE " + sameKey() + ")"
                        + andNotDeleting());
    }

    private String sameKey() {
        return Dialect.join(merge.key(), " AND ", column -> target(column) + " = " + source(column));
    }

    /** One row for each key: MERGE would refuse two that match a row, and insert both if they match none. */
    private String winners() {
        return "SELECT * FROM (SELECT *, " + rank() + " AS _lakeferry_rank FROM " + sql.name(transfer.scratch())
                + ") WHERE _lakeferry_rank = 1";
    }

    private String rank() {
        List<String> order = new ArrayList<>(List.of(Transfer.FILE.name(), Column.ROW.name()));
        if (merge.orderBy() != null) {
            order.add(0, merge.orderBy());
        }
        return "row_number() OVER (PARTITION BY " + sql.identifiers(merge.key()) + " ORDER BY "
                + Dialect.join(order, ", ", column -> sql.identifier(column) + " DESC") + ")";
    }

    private String andNotDeleting() {
        Transfer.Deletion deletion = merge.deletion();
        return deletion == null ? "" : " AND NOT " + deletes(deletion);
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
