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
    String statement(Dialect sql) {
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> lineageNames =
                lineage.stream().map(column -> column.column().name()).toList();
        String filled = sql.identifiers(
                Stream.concat(names.stream(), lineageNames.stream()).toList());
        String rows = "SELECT " + filled + ", " + Transfer.FILE.name()
                + " AS _lakeferry_gained, 0 AS _lakeferry_held FROM " + sql.name(changes);
        if (against != null) {
            // Inside EXISTS, a column called t would hide the table of that name.
            rows += "\nUNION ALL SELECT " + sql.identifiers(names) + ", " + "NULL, ".repeat(lineage.size())
                    + "0, 1 FROM "
                    + sql.name(against) + " AS t SEMI JOIN " + sql.name(changes) + " AS s ON " + sql.sameRow(columns);
        }
        String counted = "SELECT "
                + Dialect.join(
                        names,
                        "",
                        name -> "any_value(s." + sql.identifier(name) + ") AS " + sql.identifier(name) + ", ")
                + Dialect.join(lineageNames, "", name -> "max(s." + name + ") AS " + name + ", ")
                + "CAST(sum(_lakeferry_gained + _lakeferry_held) AS BIGINT) AS _lakeferry_copies\nFROM (" + rows
                + ") AS s\nGROUP BY "
                + String.join(", ", sql.comparable("s", columns)) + "\nHAVING sum(_lakeferry_gained) "
                + (against == null ? ">" : "<>") + " 0";
        return sql.fill(scratch) + " (" + filled + ", " + Transfer.ROW.name() + ")\nSELECT " + filled + ", "
                + sql.eachNumber(against == null ? "1" : "least(_lakeferry_copies, 0)", "_lakeferry_copies") + " FROM ("
                + counted + ")";
    }
}
