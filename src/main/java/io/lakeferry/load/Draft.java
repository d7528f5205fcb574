package io.lakeferry.load;

import io.lakeferry.ledger.Totals;
import io.lakeferry.table.Column;
import io.lakeferry.warehouse.Transfer;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A batch that is staged and not yet sealed.
 *
 * @param shipments several only where the batch replaces its table
 * @param columns those of the target that it fills, with the types that they must have
 * @param rule how the rows go from the scratch table to the target, if the action uses one
 * @param isInScratch whether that table is filled already, so that the shipments have no parts
 */
record Draft(
        String id,
        Action action,
        String loadId,
        List<Shipment> shipments,
        List<Column> columns,
        Transfer.@Nullable Rule rule,
        boolean isInScratch) {
    Draft(Action action, String loadId, List<Shipment> shipments, List<Column> columns, Transfer.@Nullable Rule rule) {
        this(UUID.randomUUID().toString(), action, loadId, shipments, columns, rule, false);
    }

    /** A batch that changes history alone. */
    static Draft withoutRows(Action action, String loadId, List<Manifest.File> files) {
        return new Draft(action, loadId, List.of(new Shipment(files, Cargo.NONE)), List.of(), null);
    }

    List<Manifest.File> files() {
        return shipments.stream().flatMap(shipment -> shipment.files().stream()).toList();
    }

    List<String> blobs() {
        return shipments.stream()
                .flatMap(shipment -> shipment.cargo().blobs().stream())
                .toList();
    }

    Totals totals() {
        return shipments.stream().map(Shipment::totals).reduce(Totals.NONE, Totals::plus);
    }

    /** Whether the warehouse reads the files itself, so that nobody has counted their rows or seen their columns. */
    boolean isAsGiven() {
        return shipments.stream().anyMatch(shipment -> shipment.cargo().asGiven() != null);
    }

    boolean hasRows() {
        return files().stream().anyMatch(file -> file.rows() != 0);
    }

    Draft withColumns(List<Column> found) {
        return new Draft(id, action, loadId, shipments, found, rule, isInScratch);
    }
}
