package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets a table's removed rows against its added ones, into a scratch table with the same columns. Rows are equal when
 * all their columns are, so it needs no key, and counts duplicates.
 *
 * @param changes holds each row with 1 or -1 in {@link Transfer#FILE}
 * @param against the table to which the changes apply, for {@link Transfer.Recount}. The scratch table then gets each
 *     touched row's final copies, numbered from 1 in {@link Transfer#ROW}, and one more numbered 0; or a negative number
 *     if that table lacks a row that was removed. Without one it gets only the copies that were gained.
 */
public record Netting(
        TableName changes,
        TableName scratch,
        List<Column> columns,
        List<Lineage> lineage,
        @Nullable TableName against) {
    private static final String COPIES = "_lakeferry_copies";

    /** The changes are netted first: a rewritten file removes and adds most of its rows, which need no look at the table. */
    String statement(Dialect sql) {
        String filled = sql.identifiers(
                Stream.concat(names().stream(), lineageNames().stream()).toList());
        String counted = summed(sql, sql.name(changes), Transfer.FILE.name()) + "\nHAVING sum(" + Transfer.FILE.name()
                + ") " + (against == null ? ">" : "<>") + " 0";
        if (against != null) {
            // Inside EXISTS, a column called t would hide the table of that name.
            String withHeld = "(SELECT " + filled + ", " + COPIES + " FROM _lakeferry_net\nUNION ALL SELECT "
                    + sql.identifiers(names()) + ", " + "NULL, ".repeat(lineage.size()) + "1 FROM " + sql.name(against)
                    + " AS t SEMI JOIN _lakeferry_net AS s ON " + sql.sameRow(columns) + ")";
            counted = "WITH _lakeferry_net AS (" + counted + ")\n" + summed(sql, withHeld, COPIES);
        }
        return sql.fill(scratch) + " (" + filled + ", " + Column.ROW.name() + ")\nSELECT " + filled + ", "
                + sql.eachNumber(against == null ? "1" : "least(" + COPIES + ", 0)", COPIES) + " FROM (" + counted
                + ")";
    }

    /** Each distinct row once, with the sum of its numbers. */
    private String summed(Dialect sql, String rows, String number) {
        return "SELECT "
                + Dialect.join(
                        names(),
                        "",
                        name -> "any_value(s." + sql.identifier(name) + ") AS " + sql.identifier(name) + ", ")
                + Dialect.join(lineageNames(), "", name -> "max(s." + name + ") AS " + name + ", ")
                + "CAST(sum(s." + number + ") AS BIGINT) AS " + COPIES + "\nFROM " + rows + " AS s\nGROUP BY "
                + String.join(", ", sql.comparable("s", columns));
    }

    private List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    private List<String> lineageNames() {
        return lineage.stream().map(column -> column.column().name()).toList();
    }
}
