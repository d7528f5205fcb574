package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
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
        if (manifest.cargo().rejectParts().isEmpty()) {
            return;
        }
        Copy copy = asCopy();
        List<Column> columns = copy.fills().stream().map(Copy.Fill::column).toList();
        Optional<Table> existing = services.warehouse().describe(copy.table());
        if (existing.isEmpty()) {
            Tables.create(services.warehouse(), copy.table(), columns, false);
        } else if (!existing.get().columns().containsAll(columns)) {
            throw new Failure(copy.table() + " is where rejected rows go, but it has other columns. Rename it.");
        }
    }

    void copy() {
        if (manifest.cargo().rejectParts().isEmpty()) {
            return;
        }
        ensureTable();
        Copy copy = asCopy();
        String problem = "COPY reported another count.";
        try {
            if (services.copyRoute().run(copy) == copy.rows()) {
                return;
            }
        } catch (WarehouseFailure failure) {
            if (failure.kind() != WarehouseFailure.Kind.PART_UNREADABLE) {
                throw new Failure(
                        "Cannot keep the rejected rows in " + copy.table() + ". " + failure.getMessage(), failure);
            }
            problem = String.valueOf(failure.getMessage());
        }
        // The good rows are in, so the batch must reach history. The rejected ones are still in their files.
        if (services.warehouse().evidence(copy, 0) != Evidence.LANDED) {
            LOG.warn("{} lacks rejected rows of batch {}. {}", copy.table(), manifest.id(), problem);
        }
    }

    private Copy asCopy() {
        TableName target = manifest.table();
        List<Copy.Fill> fills = List.of(
                new Copy.Fill(new Column("source_file", ColumnType.STRING), new Copy.ByOrdinal(manifest.addresses())),
                new Copy.Fill(new Column("line", ColumnType.BIGINT), new Copy.Field(1)),
                new Copy.Fill(new Column("reason", ColumnType.STRING), new Copy.Field(2)),
                new Copy.Fill(new Column("record", ColumnType.STRING), new Copy.Field(3)),
                // Tables of the same name in two schemas can share a work schema.
                new Copy.Fill(new Column("table_name", ColumnType.STRING), new Copy.Constant(target.toString())),
                new Copy.Fill(Lineage.BATCH_ID.column(), new Copy.Constant(manifest.id())),
                new Copy.Fill(Lineage.LOADED_AT.column(), new Copy.Now()));
        return new Copy(
                history.workTable(target.table() + "_rejects"),
                manifest.id(),
                manifest.cargo().rejectParts(),
                new Copy.Staged(4),
                fills,
                manifest.totals().rejected());
    }
}
