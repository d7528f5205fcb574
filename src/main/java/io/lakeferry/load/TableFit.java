package io.lakeferry.load;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.table.Widening;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a source's columns go into a table.
 *
 * @param columns one for each of the source's, as the table has it or must get it
 * @param losses what no change of the table could take without loss
 */
record TableFit(List<Column> columns, List<String> losses) {
    /** The source had the earlier columns when it last loaded the table. */
    static TableFit of(List<Column> source, @Nullable Table table, List<String> earlierColumns) {
        List<Column> columns = new ArrayList<>();
        List<String> losses = new ArrayList<>();
        for (Column column : source) {
            // As a warehouse describes it, without NOT NULL inside.
            ColumnType type = ColumnType.parse(column.type().name());
            Column existing = table == null ? null : table.column(column.name()).orElse(null);
            if (existing == null) {
                columns.add(new Column(column.name(), type));
            } else if (holds(existing.type(), type)) {
                columns.add(new Column(existing.name(), existing.type()));
            } else {
                columns.add(new Column(existing.name(), type));
                // DESCRIBE cuts a long struct short, so there the statement itself must tell.
                if (!Widening.allows(existing.type(), type) && existing.type().isKnown()) {
                    losses.add("column " + column.name() + " is " + type + " where the table has " + existing.type());
                }
            }
        }
        Table now = new Table(TableName.parse("source"), "", source);
        earlierColumns.stream()
                .filter(name -> now.column(name).isEmpty()
                        && table != null
                        && table.column(name).isPresent())
                .forEach(name -> losses.add("column " + name + " is gone"));
        return new TableFit(columns, losses);
    }

    private static boolean holds(ColumnType stored, ColumnType type) {
        return stored.equals(type)
                || Widening.allows(type, stored)
                || (stored.kind() == ColumnType.Kind.STRING && type.kind() == ColumnType.Kind.STRING);
    }
}
