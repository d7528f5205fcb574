package io.lakeferry.load;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what no batch needs any more. A failure here loses nothing, and a later run tries again. */
final class Cleanup {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

    private final LoadServices services;
    private final History history;
    private long scratchGoneUpTo;
    private boolean metScratch;
    private @Nullable Manifest last;
    private long doneUpTo;
    private long failedAt;

    Cleanup(LoadServices services, History history) {
        this.services = services;
        this.history = history;
    }

    /** Hears of a batch that this run has had a hand in. */
    void met(Manifest manifest) {
        metScratch |= manifest.action().usesScratch();
        last = manifest;
    }

    /** Drops the scratch tables of all batches in history, or throws: no batch may start while one is left. */
    void dropScratch(Position at) {
        if ((at.lastUsedScratch() || metScratch) && at.batch() != scratchGoneUpTo) {
            BlobNames names = at.blobs();
            services.warehouse().tablesStartingWith(history.workTable(names.scratchPrefix())).stream()
                    .filter(table -> names.isScratchUpTo(at.batch(), table.table()))
                    .forEach(services.warehouse()::drop);
            scratchGoneUpTo = at.batch();
        }
    }

    /**
     * Deletes the table's blobs and scratch tables of all batches in history. It lists them, and so finds those of crashed runs too.
     *
     * @return whether none is left
     */
    boolean upTo(Position at) {
        if (at.batch() == doneUpTo || at.batch() == failedAt) {
            return at.batch() == doneUpTo;
        }
        BlobNames blobs = at.blobs();
        try {
            dropScratch(at);
            services.sweepSpool(name -> blobs.isUpTo(at.batch(), name));
            List<String> done = services.keepStaged()
                    ? List.of()
                    : services.stage().list(blobs.prefix()).stream()
                            .filter(name -> blobs.isUpTo(at.batch(), name))
                            .toList();
            // Before the manifests go, which tell the next run if this one dies here.
            if (services.keepStaged() || done.stream().anyMatch(name -> mayHaveLeftRejects(at, name))) {
                Rejects.withdrawAbandoned(services.warehouse(), history, at.name());
            }
            services.stageRoutes().delete(done);
            LOG.debug("Cleaned up {} to batch {}", blobs.prefix(), at.batch());
            doneUpTo = at.batch();
            return true;
        } catch (Failure failure) {
            LOG.warn("The rows are loaded, but the stage is not cleaned up yet. {}", Causes.explain(failure));
            failedAt = at.batch();
            return false;
        }
    }

    /** Whether the blob is the manifest of a batch that may have been abandoned after its rejected rows were copied. */
    private boolean mayHaveLeftRejects(Position at, String name) {
        if (last == null || !name.equals(at.blobs().manifest(last.batch()))) {
            return BlobNames.isManifest(name);
        }
        return last.draft().totals().rejected() > 0 && !history.showsLoaded(at, last);
    }

    /** Deletes parts that no manifest names. */
    static void discard(LoadServices services, List<String> parts) {
        if (parts.isEmpty() || services.dryRun()) {
            return;
        }
        try {
            services.stageRoutes().delete(parts);
        } catch (Failure failure) {
            LOG.debug("Left unused parts for the next batch's clean-up", failure);
        }
    }

    /** Drops a scratch table that no manifest names. */
    static void discard(LoadServices services, TableName scratch) {
        try {
            if (!services.dryRun()) {
                services.warehouse().drop(scratch);
            }
        } catch (Failure failure) {
            LOG.debug("Left an unused scratch table for the next batch's clean-up", failure);
        }
    }
}
