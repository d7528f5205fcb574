package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.Totals;
import io.lakeferry.load.History.Outcome;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Transfer;
import io.lakeferry.warehouse.Warehouse.Evidence;
import io.lakeferry.warehouse.WarehouseFailure;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a sealed batch into its table, and establishes whether it landed. */
record BatchCopy(LoadServices services, History history, Position at, Manifest manifest) {
    private static final Logger LOG = LoggerFactory.getLogger(BatchCopy.class);

    /**
     * How a batch ended.
     *
     * @param tableId of the table in which it landed, if it did
     * @param refusal set when it was abandoned because the warehouse would not take it
     */
    record Result(
            Outcome outcome,
            String tableId,
            Totals totals,
            @Nullable WarehouseFailure refusal) {}

    /** Throws, and leaves the batch sealed, where a later run may still succeed or where nobody can tell. */
    Result run() {
        if (manifest.action() == Action.FORGET || manifest.action() == Action.SKIP) {
            return new Result(
                    manifest.action() == Action.SKIP ? Outcome.SKIPPED : Outcome.FORGOTTEN,
                    manifest.tableId(),
                    Totals.NONE,
                    null);
        }
        if (!manifest.action().usesScratch()) {
            return wasDropped() ? afterDrop() : alterThen(this::append);
        }
        // A transfer needs the columns too, and one look gives both.
        Optional<Table> table = describe();
        return isAnother(table.map(Table::id)) ? afterDrop() : alterThen(() -> transfer(table));
    }

    /** Only a sealed batch alters its table, so no other batch's casts can go stale. */
    private Result alterThen(Supplier<Result> fill) {
        try {
            if (manifest.alters()) {
                for (ColumnChange change : services.warehouse()
                        .evolve(manifest.table(), manifest.draft().columns())) {
                    LOG.info("Changed {}: {}", manifest.table(), change);
                    services.journal().schemaChange(change.toString());
                }
            }
        } catch (WarehouseFailure failure) {
            Kind kind = failure.kind() == Kind.FINAL ? Kind.ROWS_REFUSED : failure.kind();
            return afterFailure(new WarehouseFailure(
                    kind, "Cannot change the columns of " + manifest.table() + ". " + failure.getMessage(), failure));
        }
        return fill.get();
    }

    private Result transfer(Optional<Table> beforeAltering) {
        Transfer transfer = Scratch.of(services, history, at, manifest).transfer();
        long uncounted;
        try {
            if (!stillFits(manifest.alters() ? describe() : beforeAltering)) {
                deleteParts();
                return abandoned(null);
            }
            uncounted = manifest.draft().isAsGiven() ? services.warehouse().count(transfer.scratch()) : 0;
            services.warehouse().dialect().statements(transfer).forEach(services.journal()::statement);
            services.warehouse().transfer(transfer);
        } catch (WarehouseFailure failure) {
            // A scratch table that is gone is a lost part.
            return afterFailure(
                    failure.kind() == Kind.MISSING_TABLE
                            ? new WarehouseFailure(Kind.PART_UNREADABLE, String.valueOf(failure.getMessage()), failure)
                            : failure);
        }
        return wasDropped() ? afterDrop() : landed(uncounted);
    }

    /** MERGE and INSERT would cast, and round, where someone has changed a type since the rows were checked. */
    private boolean stillFits(Optional<Table> now) {
        List<Column> columns = manifest.draft().columns();
        return now.filter(
                        table -> TableFit.of(columns, table, Map.of()).losses().isEmpty()
                                && ColumnChange.toTake(table, columns).isEmpty())
                .isPresent();
    }

    private boolean isInPlace() {
        return manifest.draft().shipments().stream()
                .anyMatch(shipment -> shipment.cargo().isInPlace());
    }

    private Result append() {
        Copy copy = manifest.copy();
        long reported;
        try {
            reported = services.copyRoute().run(copy);
        } catch (WarehouseFailure failure) {
            return afterFailure(failure);
        }
        // COPY goes by name, and may have waited for minutes.
        if (wasDropped()) {
            return afterDrop();
        }
        if (reported == 0 && isInPlace()) {
            // COPY may know these paths from other content. If so, the blobs are read again and staged under new names.
            return byEvidence("COPY passed over blobs that it has seen before.", null);
        }
        // Zero means that the parts were loaded before, which the table must then show.
        if (reported == copy.rows()
                || copy.rows() == Copy.UNCOUNTED
                || (reported == 0 && List.of(Evidence.LANDED, Evidence.LIKELY).contains(evidence()))) {
            return landed(reported);
        }
        return ask("COPY reported " + Words.count(reported, "row") + " where " + copy.rows() + " were staged.");
    }

    private boolean wasDropped() {
        return isAnother(services.warehouse().tableId(manifest.table()));
    }

    private boolean isAnother(Optional<String> tableId) {
        return !tableId.equals(Optional.of(manifest.tableId()));
    }

    private Optional<Table> describe() {
        return services.warehouse().describe(manifest.table());
    }

    /** The batch may have landed in the table that has taken the name, and is then that table's. */
    private Result afterDrop() {
        LOG.info("{} was dropped after batch {} was staged for it", manifest.table(), manifest.batch());
        deleteParts();
        Table successor = describe().orElse(null);
        if (successor == null
                || manifest.action().usesScratch()
                || !successor.lineage().containsAll(manifest.lineage())) {
            return abandoned(null);
        }
        return new BatchCopy(services, history, at, manifest.forNewTable(successor.id()))
                .byEvidence("The table was created again meanwhile.", null);
    }

    private Result afterFailure(WarehouseFailure failure) {
        Kind kind = failure.kind();
        // What the engine says of files staged as they are, it says of them or of the user's options.
        boolean refused =
                failure.refusesRows() || (kind == Kind.FINAL && manifest.draft().isAsGiven());
        boolean mayStillRun = kind == Kind.RETRY || kind == Kind.OUTCOME_UNKNOWN;
        if (!refused && (mayStillRun || !services.operator().wantsRestaging())) {
            throw new Failure(
                    StringUtils.stripEnd(failure.getMessage(), ".") + ". Batch " + manifest.batch() + " of "
                            + manifest.table()
                            + " stays staged, and the next run finishes it."
                            + (kind == Kind.FINAL ? " If it never can, retry --restage reads its files again." : ""),
                    failure);
        } else if (wasDropped()) {
            return afterDrop();
        }
        deleteParts();
        if (!refused && isInPlace() && !manifest.action().usesScratch()) {
            return ask("Its blobs stay where they lie, so an earlier COPY could still load them.");
        }
        return byEvidence("It cannot be copied again. " + failure.getMessage(), refused ? failure : null);
    }

    /** Only once the parts are gone, so that no statement which starts later can land after this look. */
    private Result byEvidence(String reason, @Nullable WarehouseFailure refusal) {
        return switch (evidence()) {
            case LANDED -> landed(0);
            case ABSENT -> abandoned(refusal);
            case LIKELY, UNCLEAR -> ask(reason);
        };
    }

    private Result ask(String reason) {
        String where = manifest.lineage().contains(Lineage.BATCH_ID)
                ? "rows with _batch_id = '" + manifest.id() + "'"
                : "DESCRIBE HISTORY after version " + manifest.versionBefore();
        String question = "It is unclear whether batch " + manifest.batch() + " ("
                + Words.totals(manifest.draft().totals()) + ") is in " + manifest.table() + ". " + reason + " Look at "
                + where + ".";
        String advice = " Then run retry --landed if all its rows are there, or retry --not-landed if none is (delete"
                + " any that are). Until then this table loads nothing.";
        if (services.operator().didLand(question).orElseThrow(() -> new Failure(question + advice))) {
            return landed(0);
        }
        deleteParts();
        return abandoned(null);
    }

    private void deleteParts() {
        manifest.draft()
                .shipments()
                .forEach(shipment ->
                        services.stageRoutes().delete(shipment.cargo().ownParts()));
    }

    /** Whether a replace or merge has landed does not matter: its files, read again, give the same table. */
    private Evidence evidence() {
        return manifest.action().usesScratch()
                ? Evidence.ABSENT
                : services.warehouse().evidence(manifest.copy(), manifest.versionBefore());
    }

    private Result abandoned(@Nullable WarehouseFailure refusal) {
        return new Result(Outcome.ABANDONED, manifest.tableId(), Totals.NONE, refusal);
    }

    private Result landed(long reported) {
        new Rejects(services, history, manifest).copy();
        Totals unread = new Totals(0, manifest.draft().isAsGiven() ? reported : 0, 0, 0);
        return new Result(
                Outcome.LOADED, manifest.tableId(), manifest.draft().totals().plus(unread), null);
    }
}
