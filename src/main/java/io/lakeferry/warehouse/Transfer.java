package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves a scratch table's rows into its target in one commit. It is safe to repeat, and fails once the scratch table is
 * gone.
 *
 * @param columns those that it sets, beside the lineage; none of either when the scratch table has no rows
 */
public record Transfer(TableName table, TableName scratch, List<Column> columns, List<Lineage> lineage, Rule rule) {
    /** Every scratch table has this and {@link Column#ROW}. In a merge they hold where each row stood. */
    public static final Column FILE = new Column("_lakeferry_file", ColumnType.INT);

    List<String> names() {
        return Stream.concat(columns.stream(), lineage.stream().map(Lineage::column))
                .map(Column::name)
                .toList();
    }

    public sealed interface Rule {}

    /** The rows take the place of all others. */
    public record Overwrite() implements Rule {}

    /** The rows take the place of those whose {@code _source_file} is one of these. */
    public record OverwriteFiles(List<String> addresses) implements Rule {}

    /** Each row, as {@link Netting} has numbered its copies, takes the place of all equal ones. */
    public record Recount() implements Rule {}

    /** Of the rows with one key the last wins, or the one that is highest in the orderBy column. */
    public record Merge(
            List<String> key,
            @Nullable String orderBy,
            @Nullable Deletion deletion) implements Rule {}

    /** Marks the rows that delete their key. The column need not be in the target. */
    public record Deletion(Column column, String value) {}
}
