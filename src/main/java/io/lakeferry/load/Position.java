package io.lakeferry.load;

import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A table and the end of its history, as one look at the warehouse found them.
 *
 * @param table null while it is absent
 * @param historyId the id of the history table; null while that is absent
 * @param batch the last batch in history, or 0. Numbers go on across a DROP, so no manifest's name is used twice.
 */
record Position(
        TableName name, @Nullable Table table, @Nullable String historyId, long batch, boolean lastUsedScratch) {
    @Nullable
    String tableId() {
        return table == null ? null : table.id();
    }

    long next() {
        return batch + 1;
    }

    BlobNames blobs() {
        return new BlobNames(name, String.valueOf(historyId));
    }

    Position endingAt(long last, Action action) {
        return new Position(name, table, historyId, last, action.usesScratch());
    }
}
