package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Dialect;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.warehouse.Warehouse.Evidence;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A batch's rejected rows, on their way into {@code <table>_rejects}. A batch without any costs nothing. */
record Rejects(LoadServices services, History history, Manifest manifest) {
    private static final Logger LOG = LoggerFactory.getLogger(Rejects.class);

    /** Creates the table, or makes sure that the one of that name can take the rows. */
    void ensureTable() {
        copies().stream().findFirst().ifPresent(this::ensureTable);
    }

    private void ensureTable(Copy copy) {
        List<Column> columns = copy.fills().stream().map(Copy.Fill::column).toList();
        Optional<Table> existing = services.warehouse().describe(copy.table());
        if (existing.isEmpty()) {
            Tables.create(services.warehouse(), copy.table(), columns, null, false);
        } else if (!existing.get().columns().containsAll(columns)) {
            throw new Failure(copy.table() + " is where rejected rows go, but it has other columns. Rename it.");
        }
    }

    void copy() {
        List<Copy> copies = copies();
        if (copies.isEmpty()) {
            return;
        }
        Copy first = copies.get(0);
        services.journal().rejectsIn(first.table().toString());
        List<String> problems =
                copies.stream().flatMap(copy -> problemOf(copy).stream()).toList();
        if (problems.isEmpty()) {
            return;
        }
        Copy all = new Copy(
                first.table(),
                first.batchId(),
                first.parts(),
                first.format(),
                first.fills(),
                manifest.draft().totals().rejected());
        // The good rows are in, so the batch must reach history. The rejected ones are still in their files.
        if (services.warehouse().evidence(all, 0) != Evidence.LANDED) {
            LOG.warn("{} lacks rejected rows of batch {}. {}", all.table(), manifest.id(), problems.get(0));
        }
    }

    /**
     * An earlier attempt may have copied an abandoned batch's rejected rows, and its files are read again. History
     * decides, since another process may have recorded the batch as loaded.
     */
    static void withdrawAbandoned(Warehouse warehouse, History history, TableName target) {
        Dialect sql = warehouse.dialect();
        List<String> batches =
                warehouse.texts("SELECT DISTINCT batch_id FROM " + sql.name(history.workTable(History.TABLE))
                        + " WHERE rows_rejected > 0 AND table_name = " + sql.literal(target.toString())
                        + " AND outcome = " + sql.literal(History.Outcome.ABANDONED.stored()));
        TableName table = tableOf(history, target);
        if (!batches.isEmpty()
                && warehouse
                        .describe(table)
                        .filter(found -> found.lineage().contains(Lineage.BATCH_ID))
                        .isPresent()) {
            delete(warehouse, table, batches);
        }
    }

    /** A table that will never allow it, such as an append-only one, must not hold up the clean-up for ever. */
    private static void delete(Warehouse warehouse, TableName table, List<String> batches) {
        Dialect sql = warehouse.dialect();
        String condition = Lineage.BATCH_ID.column().name() + " IN (" + sql.literals(batches) + ")";
        try {
            warehouse.execute("DELETE FROM " + sql.name(table) + " WHERE " + condition, rows -> true);
        } catch (WarehouseFailure failure) {
            if (!failure.isLasting() && !failure.refusesRows()) {
                throw failure;
            }
            LOG.warn("{} may hold rows twice. Delete those where {}. {}", table, condition, failure.getMessage());
        }
    }

    private static TableName tableOf(History history, TableName target) {
        return history.workTable(target.table() + "_rejects");
    }

    private Optional<String> problemOf(Copy copy) {
        try {
            return run(copy) == copy.rows() ? Optional.empty() : Optional.of("COPY reported another count.");
        } catch (WarehouseFailure failure) {
            if (failure.kind() != WarehouseFailure.Kind.PART_UNREADABLE) {
                throw new Failure(
                        "Cannot keep the rejected rows in " + copy.table() + ". " + failure.getMessage(), failure);
            }
            return Optional.of(String.valueOf(failure.getMessage()));
        }
    }

    private long run(Copy copy) {
        // Sealing made sure of the table, but someone may have dropped it since.
        if (services.warehouse().tableId(copy.table()).isEmpty()) {
            ensureTable(copy);
        }
        return services.copyRoute().run(copy);
    }

    private List<Copy> copies() {
        return manifest.draft().shipments().stream()
                .filter(shipment -> !shipment.cargo().rejectParts().isEmpty())
                .map(this::asCopy)
                .toList();
    }

    private Copy asCopy(Shipment shipment) {
        TableName target = manifest.table();
        List<Copy.Fill> fills = List.of(
                new Copy.Fill(new Column("source_file", ColumnType.STRING), new Copy.ByOrdinal(shipment.addresses())),
                new Copy.Fill(new Column("line", ColumnType.BIGINT), new Copy.Field(1)),
                new Copy.Fill(new Column("reason", ColumnType.STRING), new Copy.Field(2)),
                new Copy.Fill(new Column("record", ColumnType.STRING), new Copy.Field(3)),
                // Tables of the same name in two schemas can share a work schema.
                new Copy.Fill(new Column("table_name", ColumnType.STRING), new Copy.Constant(target.toString())),
                new Copy.Fill(Lineage.BATCH_ID.column(), new Copy.Constant(manifest.id())),
                new Copy.Fill(Lineage.LOADED_AT.column(), new Copy.Now()));
        return new Copy(
                tableOf(history, target),
                manifest.id(),
                shipment.cargo().rejectParts(),
                new Copy.Staged(4),
                fills,
                shipment.totals().rejected());
    }
}
