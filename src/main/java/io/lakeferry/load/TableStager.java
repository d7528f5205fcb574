package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.source.Delivery;
import io.lakeferry.source.Gap;
import io.lakeferry.source.QueryTable;
import io.lakeferry.source.SourceTable;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Netting;
import io.lakeferry.warehouse.Transfer;
import io.lakeferry.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Fills the scratch table of one batch from a source's table, and gives the draft. Each method throws Gap. */
final class TableStager {
    private final RunContext run;
    private final LoadServices services;
    private final Position at;
    private final OneTable source;
    private final List<Column> columns;
    private final List<Lineage> lineage;
    private final String id = UUID.randomUUID().toString();
    private final Table scratch;

    /** A draft, and what it does in words. */
    record Staged(Draft draft, String summary) {}

    private record Delivered(SourceTable.State state, DeliveryCopy.Count count) {}

    TableStager(RunContext run, Position at, OneTable source, List<Column> columns) {
        this.run = run;
        this.services = run.services();
        this.at = at;
        this.source = source;
        this.columns = columns;
        Table target = Objects.requireNonNullElseGet(at.table(), () -> Tables.planned(at.name(), columns));
        this.lineage = target.lineageBeside(columns);
        this.scratch = new Table(Scratch.name(run.history(), at, id), "", columns)
                .with(lineage.stream().map(Lineage::column).toList())
                .with(List.of(Transfer.FILE, Column.ROW));
    }

    /** All rows, in place of the table's. */
    Staged snapshot(Action action) {
        return replacing(action, source.table()::snapshot);
    }

    private Staged replacing(Action action, Function<Path, Delivery> open) {
        return orDrop(() -> {
            Delivered all = deliver(open, scratch, source.address());
            long rows = all.count().rows();
            if (rows == 0 && action == Action.REPLACE_ON_NEW_DATA && at.table() != null) {
                drop(scratch.name());
                return new Staged(
                        Draft.withoutRows(Action.SKIP, run.load().id(), List.of(entry(all, 0, 0))), "it has no rows");
            }
            Tables.requireNoGreatLoss(services.warehouse(), at, rows, run.options());
            return new Staged(
                    draft(action, all, rows, rows, new Transfer.Overwrite()),
                    "a snapshot of " + Words.count(rows, "row"));
        });
    }

    /** What makes the table, which mirrors the source as it was, mirror it as it is. */
    Staged changes(LoadedFile before) {
        Warehouse warehouse = services.warehouse();
        long held = warehouse.count(at.name());
        if (held != before.records()) {
            throw new Gap(
                    at.name() + " has " + Words.count(held, "row") + " where " + before.records() + " were mirrored.");
        }
        return orDrop(() -> {
            Delivered changes = net(before, true);
            DeliveryCopy.Count count = changes.count();
            if (count.removed() > 0
                    && !services.dryRun()
                    && warehouse.hasRows(scratch.name(), Column.ROW.name() + " < 0")) {
                throw new Gap(at.name() + " lacks rows that the source has removed, so something else has changed it.");
            }
            long rows = held + count.added() - count.removed();
            Tables.requireNoGreatLoss(warehouse, at, rows, run.options());
            return new Staged(
                    draft(
                            Action.MIRROR,
                            changes,
                            rows,
                            count.rows(),
                            isRecounted(count)
                                    ? new Transfer.Recount()
                                    : new Transfer.OverwriteFiles(List.of(nameAfter(before)))),
                    String.format(
                            Locale.ROOT, "%s added, %,d removed", Words.count(count.added(), "row"), count.removed()));
        });
    }

    /** The rows gained since the last run, or all at the first. */
    Staged additions(@Nullable LoadedFile before) {
        requireSourceFile();
        // An earlier attempt from the same checkpoint may have landed. This one takes the place of its rows.
        String name = before == null ? source.address() + sinceReset() : nameAfter(before);
        return orDrop(() -> {
            Delivered gained = before == null ? deliver(source.table()::snapshot, scratch, name) : net(before, false);
            long rows = before == null || services.dryRun()
                    ? gained.count().added()
                    : services.warehouse().count(scratch.name());
            Transfer.Rule rule = new Transfer.OverwriteFiles(List.of(name));
            return new Staged(
                    draft(Action.REPLACE_FILES, gained, Copy.UNCOUNTED, rows, rule), Words.count(rows, "new row"));
        });
    }

    /** A query's rows since its last batch, or all of them. */
    Staged result(QueryTable query, Action action, @Nullable LoadedFile before) {
        Function<Path, Delivery> open =
                folder -> query.rowsAfter(before == null ? null : before.stamp(), folder, action == Action.MERGE);
        if (action.replacesTable()) {
            return replacing(action, open);
        }
        // Its checkpoint is too long for a name, and may come to be the same again.
        String name = source.address() + (before == null ? sinceReset() : " after batch " + before.batchId());
        Transfer.Rule rule = action == Action.MERGE ? mergeRule(query) : new Transfer.OverwriteFiles(List.of(name));
        if (action != Action.MERGE) {
            requireSourceFile();
        }
        return orDrop(() -> {
            Delivered gained = deliver(open, scratch, name);
            long rows = gained.count().added();
            if (rule instanceof Transfer.Merge merge && rows > 0 && !services.dryRun()) {
                requireKeys(merge);
            }
            Action stored = action == Action.MERGE ? action : Action.REPLACE_FILES;
            // Of no rows, a recount is the statement that changes nothing.
            Transfer.Rule applied = rows == 0 && action == Action.MERGE ? new Transfer.Recount() : rule;
            return new Staged(draft(stored, gained, Copy.UNCOUNTED, rows, applied), Words.count(rows, "row"));
        });
    }

    /** Of two rows with one key, the cursor says which is newer. Texts need not sort in the warehouse as they came. */
    private Transfer.Merge mergeRule(QueryTable query) {
        Transfer.Merge merge = run.options().merging.rule(columns);
        return query.cursor()
                .filter(cursor -> merge.orderBy() == null)
                .flatMap(scratch::column)
                .filter(cursor -> cursor.type().kind() != ColumnType.Kind.STRING)
                .map(cursor -> new Transfer.Merge(merge.key(), cursor.name(), merge.deletion()))
                .orElse(merge);
    }

    /** A NULL equals no key, so each run would add its row again. */
    private void requireKeys(Transfer.Merge merge) {
        Warehouse warehouse = services.warehouse();
        String anyNull = merge.key().stream()
                .map(key -> warehouse.dialect().identifier(key) + " IS NULL")
                .collect(Collectors.joining(" OR "));
        if (warehouse.hasRows(scratch.name(), anyNull)) {
            throw new Failure(source.address() + " gives a row with NULL in its key, " + String.join(", ", merge.key())
                    + ". Leave such rows out in the query, or choose another key.");
        }
    }

    private void requireSourceFile() {
        if (!lineage.contains(Lineage.SOURCE_FILE)) {
            throw new Failure("To append from " + source.address()
                    + ", Lakeferry must fill the column _source_file STRING of " + at.name()
                    + ". Add it to the table or, if the source has one of its own, choose another mode.");
        }
    }

    /** A snapshot after a reset must not take the place of the first, whose rows the source may have deleted. */
    private String sinceReset() {
        return new TableTrail(run, at, source.address())
                .lastReset()
                .map(batch -> " after the reset in batch " + batch)
                .orElse("");
    }

    /** What {@code _source_file} says of the rows that follow this checkpoint. */
    private String nameAfter(LoadedFile before) {
        return source.address() + " after " + before.stamp();
    }

    /** Rows that are only added need no look at the target's, if their {@code _source_file} can tell them from those. */
    private boolean isRecounted(DeliveryCopy.Count count) {
        return count.removed() > 0 || count.added() == 0 || !lineage.contains(Lineage.SOURCE_FILE);
    }

    private Delivered net(LoadedFile before, boolean mirrors) {
        Table changes = new Table(scratch.name().sibling(scratch.name().table() + "_changes"), "", scratch.columns());
        try {
            Delivered delivered = deliver(
                    folder -> source.table().changesSince(before.stamp(), folder, mirrors), changes, nameAfter(before));
            if (!services.dryRun()) {
                services.warehouse().createTable(scratch.name(), scratch.columns(), null);
                if (delivered.count().rows() > 0) {
                    TableName against = mirrors && isRecounted(delivered.count()) ? at.name() : null;
                    services.warehouse().net(new Netting(changes.name(), scratch.name(), columns, lineage, against));
                }
                // Before sealing, so that no statement which runs late can count against a table that has changed.
                services.warehouse().drop(changes.name());
            }
            return delivered;
        } catch (Failure failure) {
            drop(changes.name());
            throw failure;
        }
    }

    private Delivered deliver(Function<Path, Delivery> open, Table into, String sourceName) {
        Path folder = services.temporary(at, ".rows");
        try (Delivery delivery = open.apply(Files.createDirectories(folder))) {
            if (!delivery.state().columns().equals(source.table().state().columns())) {
                throw new Failure("The columns of " + source.address()
                        + " changed while it was read. The next run takes the new ones.");
            }
            String rowField = source.table() instanceof QueryTable ? QueryTable.ROW_FIELD : null;
            DeliveryCopy.Count count =
                    new DeliveryCopy(services, at, id, sourceName, rowField).into(into, columns, lineage, delivery);
            return new Delivered(delivery.state(), count);
        } catch (IOException unwritable) {
            throw services.cannotWrite(unwritable);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    private Draft draft(Action action, Delivered delivered, long rowsInTable, long rows, Transfer.Rule rule) {
        Shipment shipment = new Shipment(List.of(entry(delivered, rowsInTable, rows)), Cargo.NONE);
        return new Draft(id, action, run.load().id(), List.of(shipment), columns, rule, true);
    }

    private Manifest.File entry(Delivered delivered, long rowsInTable, long rows) {
        JsonObject types = new JsonObject();
        delivered
                .state()
                .columns()
                .forEach(column -> types.put(column.name(), column.type().name()));
        return new Manifest.File(
                source.address(),
                delivered.state().checkpoint(),
                delivered.count().bytes(),
                "",
                types.toJson(),
                rowsInTable,
                source.stamp(),
                rows,
                0);
    }

    /** The type of each column that the source had when this was loaded. */
    static Map<String, String> typesOf(LoadedFile loaded) {
        Map<String, String> types = new LinkedHashMap<>();
        Jsoner.deserialize(loaded.head(), new JsonObject()).forEach((name, type) -> types.put(name, type.toString()));
        return types;
    }

    private Staged orDrop(Supplier<Staged> work) {
        try {
            return work.get();
        } catch (Failure failure) {
            drop(scratch.name());
            throw failure;
        }
    }

    private void drop(TableName table) {
        Cleanup.discard(services, table);
    }
}
