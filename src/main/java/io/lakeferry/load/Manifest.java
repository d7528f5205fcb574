package io.lakeferry.load;

import io.lakeferry.source.SourceFile;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import java.util.List;
import java.util.stream.Stream;

/**
 * A sealed batch: all that any process needs to finish it.
 *
 * @param lineage the columns of the table that Lakeferry fills
 * @param alters whether the table must first gain or widen some of the draft's columns
 * @param versionBefore the table's version before the batch, from which to look for its commit
 */
record Manifest(
        TableName table,
        String tableId,
        long batch,
        Draft draft,
        List<Lineage> lineage,
        boolean alters,
        long versionBefore) {
    /** One source file. Its records and rows are {@link Copy#UNCOUNTED} if it was staged as it is; of Parquet, its records. */
    record File(
            String address,
            String stamp,
            long size,
            String sha256,
            String head,
            long records,
            String rowsHash,
            long rows,
            long rejected) {
        /** A file of which only the listing is known. */
        static File unread(SourceFile file, long rows) {
            return new File(file.address(), file.stamp(), file.size(), "", "", Copy.UNCOUNTED, "", rows, 0);
        }
    }

    static Manifest of(Position at, Table table, Draft draft, long versionBefore) {
        boolean alters = !ColumnChange.toTake(table, draft.columns()).isEmpty();
        return new Manifest(
                at.name(), table.id(), at.next(), draft, table.lineageBeside(draft.columns()), alters, versionBefore);
    }

    /** The same batch for a table that has taken this name, and all of whose commits came after the sealing. */
    Manifest forNewTable(String newId) {
        return new Manifest(table, newId, batch, draft, lineage, alters, -1);
    }

    String id() {
        return draft.id();
    }

    Action action() {
        return draft.action();
    }

    /** The table as far as the batch fills it. */
    Table filled() {
        return new Table(
                table,
                tableId,
                Stream.concat(draft.columns().stream(), lineage.stream().map(Lineage::column))
                        .toList());
    }

    /** The copy that appends the batch to its target. */
    Copy copy() {
        return draft.shipments().get(0).copy(filled(), id(), false);
    }
}
