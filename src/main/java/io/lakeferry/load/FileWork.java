package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.load.BatchStager.StagedFile;
import io.lakeferry.read.BadFile;
import io.lakeferry.source.SourceFile;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The new files of a listing, as batches. A batch that the warehouse refuses is halved until the bad file is alone. */
final class FileWork implements Work {
    private static final Logger LOG = LoggerFactory.getLogger(FileWork.class);

    /** In a row, without a commit between them. More means that the table refuses every file. */
    private static final int MOST_REFUSALS = 40;

    /** Parts that vanish again and again are being deleted by something else. */
    private static final int MOST_LOST_PARTS = 2;

    private static final int NOTES_SHOWN = 20;

    private final LoadServices services;
    private final Load load;
    private final TargetLedger ledger;
    private final Holds holds;
    private final Deque<List<SourceFile>> groups = new ArrayDeque<>();
    private boolean started;
    private List<SourceFile> inFlight = List.of();
    private List<StagedFile> staged = List.of();
    private boolean stagedParquet;
    private int refusals;
    private int lostParts;

    FileWork(LoadServices services, Load load, TargetLedger ledger, Holds holds) {
        this.services = services;
        this.load = load;
        this.ledger = ledger;
        this.holds = holds;
    }

    /** The listed files that the ledger cannot account for. */
    List<SourceFile> unknownFiles(@Nullable String tableId) {
        return holds.unknownFiles(
                tableId == null ? Map.of() : services.ledger().history(tableId).stamps());
    }

    @Override
    public boolean hasMore(Position at) {
        if (!started) {
            started = true;
            // Files that have failed before go last, so that they cannot keep the others from their turn.
            Map<Boolean, List<SourceFile>> byFailure =
                    unknownFiles(at.tableId()).stream().collect(Collectors.partitioningBy(holds::failedBefore));
            queue(byFailure.getOrDefault(true, List.of()));
            queue(byFailure.getOrDefault(false, List.of()));
        }
        return !groups.isEmpty();
    }

    @Override
    public Optional<Draft> stage(Position at) {
        inFlight = groups.removeFirst();
        BatchStager.Batch batch = new BatchStager(services, load, ledger, holds, at).stage(inFlight);
        queue(batch.later());
        staged = batch.files();
        stagedParquet = batch.cargo().isParquet();
        inFlight = staged.stream().map(StagedFile::source).toList();
        return staged.isEmpty()
                ? Optional.empty()
                : Optional.of(new Draft(
                        Manifest.Action.APPEND,
                        load.id(),
                        staged.stream().map(StagedFile::entry).toList(),
                        batch.cargo()));
    }

    /** The files of the last draft. */
    List<StagedFile> staged() {
        return staged;
    }

    @Override
    public void committed() {
        refusals = 0;
        holds.release(inFlight.stream().map(SourceFile::address).toList());
        List<String> notes = staged.stream()
                .flatMap(file ->
                        file.result().notes().stream().map(note -> file.source().name() + ": " + note))
                .toList();
        notes.stream().limit(NOTES_SHOWN).forEach(LOG::info);
        if (notes.size() > NOTES_SHOWN) {
            LOG.info("... and {} like these", Words.count(notes.size() - NOTES_SHOWN, "more note"));
        }
    }

    @Override
    public void notCommitted(@Nullable WarehouseFailure refusal) {
        if (refusal == null) {
            queue(inFlight);
        } else if (refusal.kind() == WarehouseFailure.Kind.PART_UNREADABLE
                && load.options().stageAs == LoadOptions.StageAs.CHECKED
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
                    + (load.options().stageAs == LoadOptions.StageAs.ORIGINAL
                            ? " Without stageAs=original, names and values are fitted to the table."
                            : ""));
            holds.fail(file.source(), problem, file.entry().sha256());
        } else if (++refusals > MOST_REFUSALS) {
            throw new Failure("The table refuses file after file, so the rest were not tried. " + refusal.getMessage());
        } else {
            LOG.info("The warehouse refused a batch of {} files; trying them in halves", inFlight.size());
            queue(inFlight.subList(inFlight.size() / 2, inFlight.size()));
            queue(inFlight.subList(0, inFlight.size() / 2));
        }
    }

    private void queue(List<SourceFile> files) {
        if (!files.isEmpty()) {
            groups.addFirst(files);
        }
    }
}
