package io.lakeferry.load;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.FileResult;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Copy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads as many files as one COPY can take, and uploads their parts meanwhile. */
final class BatchStager {
    private static final Logger LOG = LoggerFactory.getLogger(BatchStager.class);

    /** A failed file up to this size is hashed to its end, so that a skip of it outlasts a touch. */
    private static final long CHEAP_TO_HASH = 64 << 20;

    /**
     * What was staged.
     *
     * @param later the files that did not fit, or have other columns
     * @param stopped whether a failure has kept the later files from being read
     */
    record Batch(Action action, List<StagedFile> files, Cargo cargo, List<SourceFile> later, boolean stopped) {
        Shipment shipment() {
            return new Shipment(files.stream().map(StagedFile::entry).toList(), cargo);
        }
    }

    private final RunContext run;
    private final LoadServices services;
    private final LoadOptions options;
    private final Holds holds;
    private final Position at;
    private final @Nullable Table table;
    private final boolean stopsAtFailure;
    private final Readers readers;
    private final Triage triage;
    private final List<StagedFile> staged = new ArrayList<>();
    private final List<SourceFile> later = new ArrayList<>();
    private Action action;
    private boolean stopped;
    private long bytesRead;
    private long bytesToRead;

    /** The rows are read into this table, which may be ahead of the position's. Else a bad file fails alone. */
    BatchStager(
            RunContext run,
            Position at,
            @Nullable Table table,
            boolean stopsAtFailure,
            Predicate<SourceFile> readsAgain) {
        this.run = run;
        this.services = run.services();
        this.options = run.options();
        this.holds = run.holds();
        this.at = at;
        this.table = table;
        this.stopsAtFailure = stopsAtFailure;
        this.action = options.action();
        this.readers = new Readers(run, at, table);
        Known known = new Known(
                run.loaded(at.tableId()), holds, count -> services.stop().check());
        this.triage = new Triage(options, known, readsAgain, readers::rowsHash, services.dryRun() ? null : later::add);
    }

    Batch stage(List<SourceFile> files) {
        return new InPlace(run, at, table).batch(files).orElseGet(() -> upload(files));
    }

    private Batch upload(List<SourceFile> files) {
        List<SourceFile> toRead = files;
        List<SourceFile> afterEarlierPasses = List.of();
        while (true) {
            try (Uploads uploads = new Uploads(services, at);
                    Packer packer = readers.newPacker(uploads)) {
                readAll(toRead, packer);
                later.addAll(afterEarlierPasses);
                Optional<Cargo> cargo = packer.finish();
                if (cargo.isPresent()) {
                    uploads.keep(cargo.get().blobs());
                    return new Batch(action, List.copyOf(staged), cargo.get(), List.copyOf(later), stopped);
                }
            }
            LOG.debug("A late value changed how earlier ones read; reading the files again");
            toRead = staged.stream().map(StagedFile::source).toList();
            afterEarlierPasses = List.copyOf(later);
            later.clear();
            staged.clear();
            triage.ancestors().forgetStaged();
        }
    }

    private void readAll(List<SourceFile> files, Packer packer) {
        bytesRead = 0;
        bytesToRead = files.stream().mapToLong(SourceFile::size).sum();
        run.load().source().expect(files);
        boolean ended = false;
        for (SourceFile file : files) {
            if (ended || packer.isFull() || staged.size() == Shipment.MAX_FILES) {
                later.add(file);
                continue;
            }
            boolean good = attempt(file, packer);
            packer.dropFile();
            stopped |= !good && stopsAtFailure;
            // In a merge no file may pass one that was put off.
            ended = (!good && stopsAtFailure) || (action == Action.MERGE && !later.isEmpty());
        }
    }

    private boolean attempt(SourceFile file, Packer packer) {
        try (HashedInput input = new HashedInput(file, this::onBytes)) {
            try {
                return read(file, input, packer);
            } catch (BadFile problem) {
                if (file.hasChanged() || !file.isStillThere()) {
                    holds.changedWhileRead(file);
                } else {
                    holds.fail(file, problem, sha256IfCheap(file, input));
                }
                return false;
            }
        }
    }

    /** False for a file that changed meanwhile. */
    private boolean read(SourceFile file, HashedInput input, Packer packer) {
        Triage.Read decision = triage.decide(file, input).orElse(null);
        if (decision == null) {
            return true;
        }
        Action own = decision.corrects() ? Action.REPLACE_FILES : options.action();
        String head = input.head();
        FileResult result = staged.isEmpty() || own == action
                ? packer.read(input, staged.size() + 1, decision.after()).orElse(null)
                : null;
        if (result == null) {
            later.add(file);
            return true;
        }
        String sha256 = input.sha256();
        String rowsHash = result.digest().records() == Copy.UNCOUNTED
                ? sha256 + options.addedDigest(file)
                : result.digest().hash();
        if (file.hasChanged()) {
            holds.changedWhileRead(file);
            return false;
        }
        if (bringsSomething(file, result, decision, sha256) && triage.isWanted(file, rowsHash)) {
            if (result.rows() != 0) {
                packer.keepFile();
            }
            Manifest.File entry = new Manifest.File(
                    file.address(),
                    file.stamp(),
                    file.contentSize(),
                    sha256,
                    head,
                    result.digest().records(),
                    rowsHash,
                    result.rows(),
                    result.rejected());
            action = own;
            triage.ancestors().addStaged(entry);
            staged.add(new StagedFile(file, result, entry));
        }
        return true;
    }

    private boolean bringsSomething(SourceFile file, FileResult result, Triage.Read decision, String sha256) {
        options.merging.requireMarker(file.name(), result);
        if (decision.corrects() && (table == null || !table.lineage().contains(Lineage.SOURCE_FILE))) {
            throw new BadFile(file.name()
                    + " has changed since it was loaded, but onResend=replace cannot tell its rows from others: "
                    + at.name() + " has no column _source_file. Delete them yourself, and run reset with --file.");
        } else if (result.rows() != 0) {
            return true;
        } else if (decision.corrects() || options.action() == Action.REPLACE) {
            readers.requireHeader(file);
            return true;
        } else if (decision.after() == null) {
            noteWithoutRows(file, sha256);
        } else {
            triage.nothingNew(file);
        }
        return false;
    }

    /** A lone line that is not the table's header may be a row, so such a file must not be taken away. */
    private void noteWithoutRows(SourceFile file, String sha256) {
        LOG.info("{} has no rows", file.name());
        try {
            readers.requireHeader(file);
            holds.withoutRows(file, sha256);
        } catch (BadFile doubt) {
            holds.perhapsWithoutRows(file, sha256);
            if (file.size() > 0 && run.load().source().takesFilesAway()) {
                LOG.warn(
                        "{} stays where it is, since it has no header that fits {}. Look at it.",
                        file.name(),
                        at.name());
            }
        }
    }

    private static @Nullable String sha256IfCheap(SourceFile file, HashedInput input) {
        try {
            return file.size() <= CHEAP_TO_HASH ? input.sha256() : null;
        } catch (BadFile unreadable) {
            return null;
        }
    }

    private void onBytes(int count) {
        services.stop().check();
        bytesRead += count;
        services.operator().progress("Reading", bytesRead, bytesToRead);
    }
}
