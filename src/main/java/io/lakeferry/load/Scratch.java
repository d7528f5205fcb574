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

/**
 * The table through which a batch replaces or merges. It is filled and counted before the batch is sealed and never
 * created afterwards, so that dropping it stops any statement that runs late.
 */
record Scratch(LoadServices services, TableName name, Manifest manifest) {
    static Scratch of(LoadServices services, History history, Position at, Manifest manifest) {
        return new Scratch(
                services, history.workTable(at.blobs().scratchTable(manifest.batch(), manifest.id())), manifest);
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
        long staged = draft.totals().rows();
        long reported = copies().stream().mapToLong(services.copyRoute()::run).sum();
        // A COPY that the driver sent twice reports no rows.
        long rows = reported == staged && !draft.isAsGiven() ? staged : warehouse.count(name);
        if (draft.isAsGiven()) {
            List<Column> found = warehouse
                    .describe(name)
                    .map(Table::dataColumns)
                    .orElseThrow(() -> new Failure(name + " was dropped while it was filled."));
            return new Filled(
                    rows,
                    found.stream()
                            .filter(column ->
                                    !List.of(Transfer.FILE, Transfer.ROW).contains(column))
                            .toList());
        } else if (rows != staged) {
            throw new Failure(
                    "COPY gave " + name + " " + Words.count(rows, "row") + " where " + staged + " were staged, so "
                            + manifest.table() + " is left as it was. Check any edit of the copy-into route.");
        }
        return new Filled(rows, draft.columns());
    }

    List<Copy> copies() {
        return manifest.draft().shipments().stream()
                .filter(shipment -> !shipment.cargo().parts().isEmpty())
                .map(shipment -> shipment.copy(table(), manifest.id(), manifest.action() == Action.MERGE))
                .toList();
    }

    private Table table() {
        List<Column> further = new ArrayList<>(List.of(Transfer.FILE, Transfer.ROW));
        Transfer.Merge merge = manifest.draft().merge();
        if (merge != null && merge.deletion() != null) {
            further.add(merge.deletion().column());
        }
        return new Table(name, "", manifest.filled().with(further).columns());
    }

    Transfer transfer() {
        Draft draft = manifest.draft();
        Transfer.Rule rule = draft.merge() != null
                ? draft.merge()
                : draft.action() == Action.REPLACE_FILES
                        ? new Transfer.OverwriteFiles(draft.shipments().get(0).addresses())
                        : new Transfer.Overwrite();
        List<Column> columns =
                copies().isEmpty() ? List.of() : manifest.filled().columns();
        return new Transfer(
                manifest.table(), name, columns.stream().map(Column::name).toList(), rule);
    }
}
