package io.lakeferry.load;

import io.lakeferry.read.FileResult;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import java.util.List;

/**
 * What a dry run found for one batch.
 *
 * @param columns none when the warehouse reads the files itself
 * @param statement as the copy route builds it, without the SAS; then any that replaces or merges
 */
public record PlannedBatch(
        String table,
        boolean createsTable,
        List<File> files,
        List<Column> columns,
        List<ColumnChange> changes,
        String statement) {
    public record File(String name, long size, FileResult result) {}
}
