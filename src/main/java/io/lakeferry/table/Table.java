package io.lakeferry.table;

import java.util.List;

/**
 * A table as it is now.
 *
 * @param id stays the same for the table's life, and differs once it is dropped and created again
 */
public record Table(TableName name, String id, List<Column> columns) {
    /** The columns that files fill. */
    public List<Column> dataColumns() {
        return columns.stream().filter(column -> Lineage.of(column).isEmpty()).toList();
    }

    public List<Lineage> lineage() {
        return columns.stream().flatMap(column -> Lineage.of(column).stream()).toList();
    }
}
