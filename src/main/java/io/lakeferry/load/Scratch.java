package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Transfer;
import io.lakeferry.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The table through which a batch replaces or merges. It is filled and counted before the batch is sealed and never
 * created afterwards, so that dropping it stops any statement that runs late.
 */
record Scratch(LoadServices services, TableName name, Manifest manifest) {
    static Scratch of(LoadServices services, History history, Position at, Manifest manifest) {
        return new Scratch(services, name(history, at, manifest.id()), manifest);
    }

    /** For the batch after this position. */
    static TableName name(History history, Position at, String batchId) {
        return history.workTable(at.blobs().scratchTable(at.next(), batchId));
    }

    /** A COPY that the driver sent twice reports no rows, so then the table must tell. */
    static void requireRows(Warehouse warehouse, TableName name, long staged, long reported) {
        long rows = reported == staged ? staged : warehouse.count(name);
        if (rows != staged) {
            throw new Failure("COPY gave " + name + " " + Words.count(rows, "row") + " where " + staged
                    + " were staged, so the target is left as it was. Check any edit of the copy-into route.");
        }
    }

    /**
     * What the table holds once it is filled.
     *
     * @param columns those of the target that the batch fills
     */
    record Filled(long rows, List<Column> columns) {}

    Filled fill() {
        Warehouse warehouse = services.warehouse();
        warehouse.createTable(name, table().columns(), null);
        Draft draft = manifest.draft();
        long reported = copies().stream().mapToLong(services.copyRoute()::run).sum();
        if (!draft.isAsGiven()) {
            requireRows(warehouse, name, draft.totals().rows(), reported);
            return new Filled(draft.totals().rows(), draft.columns());
        }
        List<Column> found = warehouse
                .describe(name)
                .map(Table::dataColumns)
                .orElseThrow(() -> new Failure(name + " was dropped while it was filled."));
        return new Filled(
                warehouse.count(name),
                found.stream()
                        .filter(column -> !List.of(Transfer.FILE, Column.ROW).contains(column))
                        .toList());
    }

    List<Copy> copies() {
        return manifest.draft().shipments().stream()
                .filter(shipment -> !shipment.cargo().parts().isEmpty())
                .map(shipment -> shipment.copy(table(), manifest.id(), manifest.action() == Action.MERGE))
                .toList();
    }

    private Table table() {
        List<Column> further = new ArrayList<>(List.of(Transfer.FILE, Column.ROW));
        if (manifest.draft().rule() instanceof Transfer.Merge merge && merge.deletion() != null) {
            further.add(merge.deletion().column());
        }
        return new Table(name, "", manifest.filled().with(further).columns());
    }

    Transfer transfer() {
        Draft draft = manifest.draft();
        Transfer.Rule rule = Objects.requireNonNull(draft.rule());
        return draft.hasRows()
                ? new Transfer(manifest.table(), name, draft.columns(), manifest.lineage(), rule)
                : new Transfer(manifest.table(), name, List.of(), List.of(), rule);
    }
}
