package io.lakeferry.load;

import io.lakeferry.read.FileResult;
import io.lakeferry.table.Column;
import java.util.List;

/**
 * What a dry run found for one batch.
 *
 * @param columns none when the warehouse reads the files itself
 * @param statement as the copy route builds it, without the SAS
 */
public record PlannedBatch(
        String table, boolean createsTable, List<File> files, List<Column> columns, String statement) {
    public record File(String name, long size, FileResult result) {}
}
