package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.read.BadFile;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Transfer;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The new files of a listing, as batches that append or merge. A batch that the warehouse refuses is halved until the
 * bad file is alone.
 */
final class FileWork implements SourceWork {
    private static final Logger LOG = LoggerFactory.getLogger(FileWork.class);

    /** In a row, without a commit between them. More means that the table refuses every file. */
    private static final int MOST_REFUSALS = 40;

    /** Parts that vanish again and again are being deleted by something else. */
    private static final int MOST_LOST_PARTS = 2;

    private final RunContext run;
    private final Holds holds;
    private final boolean merges;

    /** Later rows must not pass earlier ones. Messages are another matter: each answers for itself. */
    private final boolean failureHoldsBack;

    private final Deque<List<SourceFile>> groups = new ArrayDeque<>();
    private boolean started;
    private List<SourceFile> inFlight = List.of();
    private List<StagedFile> staged = List.of();
    private boolean stagedParquet;
    private int refusals;
    private int lostParts;

    FileWork(RunContext run) {
        this.run = run;
        this.holds = run.holds();
        this.merges = run.options().action() == Action.MERGE;
        this.failureHoldsBack = merges && run.load().source().listsEverything();
    }

    @Override
    public boolean isIdle(@Nullable String tableId) {
        return dueFiles(tableId).isEmpty();
    }

    private List<SourceFile> dueFiles(@Nullable String tableId) {
        List<SourceFile> unknown = holds.unknownFiles(run.stamps(tableId));
        if (failureHoldsBack && (holds.hasFailures() || holds.awaitsCorrection())) {
            holds.holdBack(unknown);
            return List.of();
        }
        return unknown;
    }

    @Override
    public boolean hasMore(Position at) {
        if (!started) {
            started = true;
            List<SourceFile> due = new ArrayList<>(dueFiles(at.tableId()));
            if (merges) {
                // A file that failed keeps its place, although its correction has a later time than those it held back.
                due.sort(Comparator.comparing(file -> !(failureHoldsBack && holds.wasStuck(file))));
                queue(due);
            } else {
                // Files that have failed before go last, so that they cannot keep the others from their turn.
                Map<Boolean, List<SourceFile>> byFailure =
                        due.stream().collect(Collectors.partitioningBy(holds::failedBefore));
                queue(byFailure.getOrDefault(true, List.of()));
                queue(byFailure.getOrDefault(false, List.of()));
            }
        }
        return !groups.isEmpty();
    }

    @Override
    public Optional<Draft> stage(Position at) {
        Ownership.requireUnowned(run, at);
        inFlight = groups.removeFirst();
        BatchStager.Batch batch = new BatchStager(run, at, at.table(), failureHoldsBack, file -> false).stage(inFlight);
        if (merges) {
            requireSoundTypes(batch.cargo(), at);
        }
        queue(batch.later());
        if (batch.stopped()) {
            holdBackTheRest();
        }
        staged = batch.files();
        stagedParquet = batch.cargo().isParquet();
        inFlight = staged.stream().map(StagedFile::source).toList();
        return staged.isEmpty() ? Optional.empty() : Optional.of(draft(batch, at.table()));
    }

    private void requireSoundTypes(Cargo cargo, Position at) {
        try {
            run.options()
                    .merging
                    .requireSoundTypes(cargo, at.table(), run.options().reading.naming());
        } catch (Failure unsound) {
            Cleanup.discard(run.services(), cargo.blobs());
            throw unsound;
        }
    }

    private Draft draft(BatchStager.Batch batch, @Nullable Table table) {
        // A scratch table needs columns for the warehouse to read files as they are into.
        List<Column> columns = batch.cargo().asGiven() != null && batch.action().usesScratch() && table != null
                ? table.dataColumns()
                : batch.cargo().columns();
        // The marker of deletions may be read without going into the table.
        List<Column> stored = table == null || !merges || run.options().mayChange(table)
                ? columns
                : columns.stream()
                        .filter(column -> table.column(column.name()).isPresent())
                        .toList();
        return new Draft(batch.action(), run.load().id(), List.of(batch.shipment()), stored, rule(batch));
    }

    private Transfer.@Nullable Rule rule(BatchStager.Batch batch) {
        return switch (batch.action()) {
            case MERGE -> run.options().merging.rule(batch.cargo().columns());
            case REPLACE_FILES -> new Transfer.OverwriteFiles(batch.shipment().addresses());
            default -> null;
        };
    }

    @Override
    public List<StagedFile> staged() {
        return staged;
    }

    @Override
    public void committed() {
        refusals = 0;
        run.committed(staged);
    }

    @Override
    public void notCommitted(@Nullable WarehouseFailure refusal) {
        boolean checked = run.options().stageAs == LoadOptions.StageAs.CHECKED;
        if (refusal == null) {
            queue(inFlight);
        } else if (refusal.kind() == WarehouseFailure.Kind.PART_UNREADABLE
                && checked
                && !(stagedParquet && lostParts == MOST_LOST_PARTS)) {
            // We wrote that part, so its file is not to blame. A Parquet part may be the file itself.
            if (++lostParts > MOST_LOST_PARTS) {
                throw new Failure("The warehouse cannot read the staged parts. Check that it sees the same storage"
                        + " account, that nothing else deletes from the stage, and any edit of the routes. "
                        + refusal.getMessage());
            }
            queue(inFlight);
        } else if (inFlight.size() == 1) {
            StagedFile file = staged.get(0);
            BadFile problem = new BadFile(file.source().name() + " was refused. " + refusal.getMessage()
                    + (checked ? "" : " Without stageAs=original, names and values are fitted to the table."));
            holds.fail(file.source(), problem, file.entry().sha256());
            if (failureHoldsBack) {
                holdBackTheRest();
            }
        } else if (++refusals > MOST_REFUSALS) {
            throw new Failure("The table refuses file after file, so the rest were not tried. " + refusal.getMessage());
        } else {
            LOG.info("The warehouse refused a batch of {} files; trying them in halves", inFlight.size());
            queue(inFlight.subList(inFlight.size() / 2, inFlight.size()));
            queue(inFlight.subList(0, inFlight.size() / 2));
        }
    }

    private void holdBackTheRest() {
        groups.forEach(holds::holdBack);
        groups.clear();
    }

    private void queue(List<SourceFile> files) {
        if (!files.isEmpty()) {
            groups.addFirst(files);
        }
    }
}
