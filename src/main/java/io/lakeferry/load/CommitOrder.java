package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.LogIds;
import io.lakeferry.ledger.RunFile;
import io.lakeferry.ledger.Totals;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The order that makes each row arrive once, whatever crashes and whoever races. It is Java so that no edit of a route
 * can break it. The numbers are those of the steps in {@code docs/guarantees.md}; {@link Loader} does step 1.
 */
final class CommitOrder {
    private static final Logger LOG = LoggerFactory.getLogger(CommitOrder.class);

    private final LoadServices services;

    private final History history;
    private final LoadOptions options;
    private final Cleanup cleanup;
    private final Manifests manifests;
    private Totals totals = Totals.NONE;

    /** Where history ends after a batch, and why the warehouse refused that batch, if it did. */
    private record Ending(Position at, @Nullable WarehouseFailure refusal) {}

    CommitOrder(LoadServices services, History history, LoadOptions options) {
        this.services = services;

        this.history = history;
        this.options = options;
        this.cleanup = new Cleanup(services, history);
        this.manifests = new Manifests(services);
    }

    /** What has been committed so far, also after a failure. */
    Totals totals() {
        return totals;
    }

    void run(Work work) {
        // Step 2: catch up, and finish what an earlier run has sealed.
        services.operator().progress("Asking the warehouse", 0, 0);
        Position at = history.catchUp();
        while (true) {
            services.stop().check();
            Optional<Manifest> sealed = manifests.after(at);
            if (sealed.isPresent()) {
                LOG.info("Finishing batch {} of {}, which another run staged", at.next(), at.name());
                at = finish(at, sealed.get()).at();
            } else if (work.hasMore(at)) {
                Tables.requireCreatable(at, options);
                at = nextBatch(history.ensureTable(at, options.createSchema), work);
            } else {
                history.ledger().setFinished(cleanup.upTo(at));
                LogIds.leaveBatch();
                return;
            }
        }
    }

    private Position nextBatch(Position start, Work work) {
        // A statement of the last batch that runs late must find its scratch table gone.
        cleanup.dropScratch(start);
        LogIds.leaveBatch();
        Optional<Sealer.Sealed> sealed;
        Draft draft = null;
        try {
            // Step 3: read, check and upload.
            draft = work.stage(start).orElse(null);
            if (draft == null) {
                return start;
            }
            LogIds.batch(draft.id());
            // Step 4: seal. Of all who staged this batch number, only one creates its manifest.
            sealed = new Sealer(services, history, options).seal(start, draft);
        } catch (Failure failure) {
            // Whoever finishes this batch number deletes all its parts and scratch tables, also ours while they fill.
            if (wasOvertaken(start)) {
                sealed = Optional.empty();
            } else if (draft != null && failure instanceof WarehouseFailure refusal && refusal.refusesRows()) {
                work.notCommitted(refusal);
                return start;
            } else {
                throw failure;
            }
        }
        if (sealed.isEmpty()) {
            work.notCommitted(null);
            return history.catchUp();
        }
        Ending ending = finish(sealed.get().at(), sealed.get().manifest());
        if (history.showsLoaded(ending.at(), sealed.get().manifest())) {
            work.committed();
        } else {
            work.notCommitted(ending.refusal());
        }
        return ending.at();
    }

    /** Takes a sealed batch to its end. Any number of processes may do so, at once or one after another. */
    private Ending finish(Position at, Manifest manifest) {
        LogIds.batch(manifest.id());
        services.operator().progress("Copying into " + at.name(), 0, 0);
        WarehouseFailure refusal = null;
        boolean sameTable = false;
        cleanup.met(manifest);
        // Step 4, second test. Without it, a manifest sealed after its number was done and cleaned up would load.
        if (isStillTheEnd(at)) {
            try {
                // Step 5: the rows, the rejected rows, then history. Each is safe to repeat.
                BatchCopy.Result result = new BatchCopy(services, history, at, manifest).run();
                services.journal().progress("Recording in history", 0, 0);
                manifests.mend(at);
                history.record(at, manifest, result.outcome(), result.tableId());
                refusal = result.refusal();
                sameTable = result.outcome() != History.Outcome.ABANDONED
                        && !manifest.alters()
                        && result.tableId().equals(at.tableId());
                count(manifest, result);
            } catch (Failure failure) {
                // Missing parts are no fault if another process has finished the batch and cleaned up.
                if (!wasOvertaken(at)) {
                    throw failure;
                }
            }
        }

        // Step 6: the ledger learns from history alone. Then the blobs go.
        Position next = sameTable ? history.advance(at) : history.catchUp();
        if (sameTable && next.batch() > at.next()) {
            // Another process's batch may have changed the columns.
            next = history.catchUp();
        }
        if (next.batch() == at.batch() && Objects.equals(next.historyId(), at.historyId())) {
            throw new Failure("Batch " + manifest.batch() + " did not reach " + History.TABLE + ". Check that the"
                    + " copy-into route runs its statement as it is given.");
        }
        services.journal().progress("Cleaning up", 0, 0);
        cleanup.upTo(next);
        return new Ending(next, refusal);
    }

    private void count(Manifest manifest, BatchCopy.Result result) {
        totals = totals.plus(result.totals());
        if (result.outcome() == History.Outcome.LOADED) {
            services.journal().batch(manifest.id());
            services.journal()
                    .files(manifest.draft().files().stream()
                            .filter(file -> !file.address().equals(History.NO_FILE))
                            .map(file -> new RunFile(file.address(), file.rows(), file.rejected(), file.size(), null))
                            .toList());
        }
    }

    /** For use after a failure, which a second one must not hide. */
    private boolean wasOvertaken(Position at) {
        try {
            return !services.stop().isRequested() && !isStillTheEnd(at);
        } catch (Failure unanswered) {
            return false;
        }
    }

    private boolean isStillTheEnd(Position at) {
        return history.advance(at).batch() == at.batch();
    }
}
