package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.Finding;
import io.lakeferry.read.StagedCsv;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Sends one row through the three routes into a table of its own, and drops that again. So a firewall or a missing
 * grant shows before the first load.
 */
public record Probe(LoadServices services) {
    private static final Column COLUMN = new Column("word", ColumnType.STRING);

    /** Whether the target can be loaded, as far as a look tells. */
    public Finding lookAt(TableName target, LoadOptions options) {
        TableName name = services.warehouse().resolve(target);
        if (name.isWildcard()) {
            return Finding.ok(name + " takes one table for each of the source's");
        }
        Optional<Table> table = services.warehouse().describe(name);
        Tables.requireCreatable(new Position(name, table.orElse(null), null, 0, false), options);
        return Finding.ok(
                table.map(found -> name + " has " + Words.count(found.columns().size(), "column"))
                        .orElse(name + " does not exist yet; the first load creates it"));
    }

    /** The schema in which this target's history lives. */
    public String workSchema(TableName target) {
        TableName history = new History(services, target).workTable(History.TABLE);
        return history.catalog() + "." + history.schema();
    }

    /** Uploads, lists and deletes a part. */
    public Finding tryStage() {
        Position at = new Position(TableName.parse(uniqueName()), null, null, 0, false);
        List<String> parts = stage(at);
        boolean listed = services.stage().list(at.blobs().prefix()).containsAll(parts);
        services.stageRoutes().delete(parts);
        if (!listed || !services.stage().list(at.blobs().prefix()).isEmpty()) {
            throw new Failure("A probe was not " + (listed ? "deleted from " : "uploaded to ")
                    + services.stage().location() + ". Check the " + (listed ? "cleanup" : "stage") + " route.");
        }
        return Finding.ok(
                "Uploaded, listed and deleted a probe in " + services.stage().location());
    }

    /** Has the warehouse itself read a part, into the work schema of this target. */
    public Finding tryCopy(TableName target, LoadOptions options) {
        Warehouse warehouse = services.warehouse();
        TableName table = new History(services, target).workTable(uniqueName());
        try {
            Tables.create(warehouse, table, List.of(COLUMN), null, false);
        } catch (WarehouseFailure failure) {
            if (failure.kind() == WarehouseFailure.Kind.MISSING_SCHEMA && options.createSchema) {
                return Finding.warning("No COPY was tried, since only the first load creates " + workSchema(target));
            }
            throw failure;
        }
        List<String> parts = new ArrayList<>();
        try {
            parts.addAll(stage(new Position(table, null, null, 0, false)));
            Copy.Fill fill = new Copy.Fill(COLUMN, new Copy.Field(0));
            long rows = services.copyRoute().run(new Copy(table, "probe", parts, new Copy.Staged(1), List.of(fill), 1));
            if (rows != 1) {
                throw new Failure("COPY reported " + rows + " rows for a probe of one. Check the copy-into route.");
            }
            return Finding.ok("The warehouse read a staged probe into " + workSchema(target));
        } finally {
            Cleanup.discard(services, parts);
            warehouse.drop(table);
        }
    }

    private List<String> stage(Position at) {
        try (Uploads uploads = new Uploads(services, at);
                PartWriter writer = new PartWriter(uploads)) {
            byte[] record = StagedCsv.write(List.of(List.of("probe")));
            writer.write(record, record.length);
            writer.keepFile();
            List<String> parts = writer.finish();
            uploads.keep(parts);
            return parts;
        }
    }

    private static String uniqueName() {
        return "lakeferry_probe_" + UUID.randomUUID().toString().substring(0, 8);
    }
}
