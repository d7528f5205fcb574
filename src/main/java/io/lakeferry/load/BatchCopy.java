package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.Totals;
import io.lakeferry.load.History.Outcome;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Warehouse.Evidence;
import io.lakeferry.warehouse.WarehouseFailure;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies a sealed batch into its table, and establishes whether it landed. */
record BatchCopy(LoadServices services, History history, Manifest manifest) {
    private static final Logger LOG = LoggerFactory.getLogger(BatchCopy.class);

    /** The refusal is set when the batch was abandoned because the warehouse would not take it. */
    record Result(Outcome outcome, Totals totals, @Nullable WarehouseFailure refusal) {}

    /** Throws, and leaves the batch sealed, where a later run may still succeed or where nobody can tell. */
    Result run() {
        if (!services.warehouse().tableId(manifest.table()).equals(Optional.of(manifest.tableId()))) {
            LOG.info("{} was dropped after batch {} was staged for it", manifest.table(), manifest.batch());
            return abandoned(null);
        } else if (manifest.draft().action() == Manifest.Action.FORGET) {
            return new Result(Outcome.FORGOTTEN, Totals.NONE, null);
        }
        Copy copy = manifest.copy();
        long reported;
        try {
            reported = services.copyRoute().run(copy);
        } catch (WarehouseFailure failure) {
            if (failure.kind() == Kind.ROWS_REFUSED || failure.kind() == Kind.PART_UNREADABLE) {
                return giveUp(failure);
            }
            throw new Failure(
                    "Batch " + manifest.batch() + " of " + manifest.table() + " is staged, and the next run finishes"
                            + " it. " + failure.getMessage(),
                    failure);
        }
        // Zero means that the parts were loaded before, which the table must then show.
        if (reported == copy.rows()
                || copy.rows() == Copy.UNCOUNTED
                || (reported == 0 && List.of(Evidence.LANDED, Evidence.LIKELY).contains(evidence()))) {
            return landed(reported);
        }
        return ask("COPY reported " + Words.count(reported, "row") + " where " + copy.rows() + " were staged.");
    }

    /** The parts go first, so that no statement which starts later can land after the look at the table. */
    private Result giveUp(WarehouseFailure refusal) {
        services.stageRoutes().delete(manifest.cargo().parts());
        return switch (evidence()) {
            case LANDED -> landed(0);
            case ABSENT -> abandoned(refusal);
            case LIKELY, UNCLEAR -> ask("It cannot be copied again. " + refusal.getMessage());
        };
    }

    private Result ask(String reason) {
        String where = manifest.lineage().contains(Lineage.BATCH_ID)
                ? "rows with _batch_id = '" + manifest.id() + "'"
                : "DESCRIBE HISTORY after version " + manifest.versionBefore();
        String question = "It is unclear whether batch " + manifest.batch() + " (" + Words.totals(manifest.totals())
                + ") is in " + manifest.table() + ". " + reason + " Look at " + where + ".";
        boolean didLand = services.operator()
                .didLand(question)
                .orElseThrow(
                        () -> new Failure(
                                question + " Then run retry --landed if all its rows are there, or"
                                        + " retry --not-landed if none is (delete any that are). Until then this table loads nothing."));
        if (didLand) {
            return landed(0);
        }
        services.stageRoutes().delete(manifest.cargo().parts());
        return abandoned(null);
    }

    private Evidence evidence() {
        return services.warehouse().evidence(manifest.copy(), manifest.versionBefore());
    }

    private Result abandoned(@Nullable WarehouseFailure refusal) {
        return new Result(Outcome.ABANDONED, Totals.NONE, refusal);
    }

    private Result landed(long reported) {
        if (!manifest.cargo().rejectParts().isEmpty()) {
            copyRejects();
        }
        Totals unread = new Totals(0, manifest.cargo().asGiven() == null ? 0 : reported, 0, 0);
        return new Result(Outcome.LOADED, manifest.totals().plus(unread), null);
    }

    private void copyRejects() {
        List<Copy.Fill> fills = List.of(
                new Copy.Fill(new Column("source_file", ColumnType.STRING), new Copy.ByOrdinal(manifest.addresses())),
                new Copy.Fill(new Column("line", ColumnType.BIGINT), new Copy.Field(1)),
                new Copy.Fill(new Column("reason", ColumnType.STRING), new Copy.Field(2)),
                new Copy.Fill(new Column("record", ColumnType.STRING), new Copy.Field(3)),
                new Copy.Fill(Lineage.BATCH_ID.column(), new Copy.Constant(manifest.id())),
                new Copy.Fill(Lineage.LOADED_AT.column(), new Copy.Now()));
        TableName rejects = history.workTable(manifest.table().table() + "_rejects");
        if (services.warehouse().tableId(rejects).isEmpty()) {
            Tables.create(
                    services.warehouse(),
                    rejects,
                    fills.stream().map(Copy.Fill::column).toList(),
                    false);
        }
        Copy copy = new Copy(
                rejects,
                manifest.id(),
                manifest.cargo().rejectParts(),
                new Copy.Staged(4),
                fills,
                manifest.totals().rejected());
        String problem = "COPY reported another count.";
        try {
            if (services.copyRoute().run(copy) == copy.rows()) {
                return;
            }
        } catch (WarehouseFailure failure) {
            if (failure.kind() != Kind.PART_UNREADABLE) {
                throw new Failure("Cannot keep the rejected rows in " + rejects + ". " + failure.getMessage(), failure);
            }
            problem = String.valueOf(failure.getMessage());
        }
        // The good rows are in, so the batch must reach history. The rejected ones are still in their files.
        if (services.warehouse().evidence(copy, 0) != Evidence.LANDED) {
            LOG.warn("{} lacks rejected rows of batch {}. {}", rejects, manifest.id(), problem);
        }
    }
}
