package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.read.BadFile;
import io.lakeferry.read.BatchReader;
import io.lakeferry.read.Destination;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.RowSink;
import io.lakeferry.read.Verdict;
import io.lakeferry.read.parquet.ParquetReader;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Copy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads as many files as one batch can take, and uploads their parts meanwhile. A bad file fails alone. */
final class BatchStager {
    private static final Logger LOG = LoggerFactory.getLogger(BatchStager.class);

    /** A failed file up to this size is hashed to its end, so that a skip of it outlasts a touch. */
    private static final long CHEAP_TO_HASH = 64 << 20;

    record StagedFile(SourceFile source, FileResult result, Manifest.File entry) {}

    /** The later files did not fit, or have other columns. */
    record Batch(List<StagedFile> files, Cargo cargo, List<SourceFile> later) {}

    private final LoadServices services;
    private final Load load;
    private final TargetLedger ledger;
    private final Holds holds;
    private final Position at;
    private final Triage triage;
    private final Map<String, String> conventions;

    private final List<StagedFile> staged = new ArrayList<>();
    private final List<SourceFile> later = new ArrayList<>();

    private long bytesRead;
    private long bytesToRead;

    BatchStager(LoadServices services, Load load, TargetLedger ledger, Holds holds, Position at) {
        this.services = services;
        this.load = load;
        this.ledger = ledger;
        this.holds = holds;
        this.at = at;
        this.conventions = ledger.conventions(load.id());
        String tableId = at.tableId();
        this.triage = new Triage(
                load.options(),
                tableId == null ? null : services.ledger().history(tableId),
                holds,
                count -> services.stop().check(),
                this::rowsHash,
                services.dryRun() ? null : later::add);
    }

    Batch stage(List<SourceFile> files) {
        BatchReader reader = newReader();
        ParquetReader parquet = new ParquetReader(load.options().reading, Destination.of(at.table()), conventions);
        List<SourceFile> toRead = files;
        while (true) {
            try (Uploads uploads = new Uploads(services, at);
                    Packer packer = newPacker(reader, parquet, uploads)) {
                readAll(toRead, packer);
                Optional<Cargo> cargo = packer.finish();
                if (cargo.isPresent()) {
                    uploads.keep(cargo.get().blobs());
                    return new Batch(List.copyOf(staged), cargo.get(), List.copyOf(later));
                }
            }
            LOG.debug("A late value changed how earlier ones read; reading the files again");
            toRead = staged.stream().map(StagedFile::source).toList();
            staged.clear();
            triage.ancestors().forgetStaged();
        }
    }

    private void readAll(List<SourceFile> files, Packer packer) {
        bytesRead = 0;
        bytesToRead = files.stream().mapToLong(SourceFile::size).sum();
        for (SourceFile file : files) {
            if (packer.isFull() || staged.size() == Draft.MAX_FILES) {
                later.add(file);
                continue;
            }
            try (HashedInput input = new HashedInput(file, this::onBytes)) {
                try {
                    read(file, input, packer);
                } catch (BadFile problem) {
                    fail(file, input, problem);
                }
            }
            packer.dropFile();
        }
    }

    private void read(SourceFile file, HashedInput input, Packer packer) {
        Optional<Triage.Read> decision = triage.decide(file);
        if (decision.isEmpty()) {
            return;
        }
        boolean whole = decision.get().after() == null;
        FileResult result =
                packer.read(input, staged.size() + 1, decision.get().after()).orElse(null);
        if (result == null) {
            later.add(file);
            return;
        }
        String sha256 = input.sha256();
        String rowsHash = result.digest().records() == Copy.UNCOUNTED
                ? sha256
                : result.digest().hash();
        if (file.hasChanged()) {
            holds.changedWhileRead(file);
        } else if (result.rows() == 0 && whole) {
            LOG.info("{} has no rows", file.name());
            holds.hold(file, HeldFile.State.WITHOUT_ROWS, sha256, "");
        } else if (result.rows() == 0) {
            triage.nothingNew(file);
        } else if (triage.isWanted(file, rowsHash)) {
            packer.keepFile();
            Manifest.File entry = new Manifest.File(
                    file.address(),
                    file.stamp(),
                    file.size(),
                    sha256,
                    decision.get().head(),
                    result.digest().records(),
                    rowsHash,
                    result.rows(),
                    result.rejected());
            triage.ancestors().addStaged(entry);
            staged.add(new StagedFile(file, result, entry));
        }
    }

    private void fail(SourceFile file, HashedInput input, BadFile problem) {
        if (file.hasChanged()) {
            holds.changedWhileRead(file);
        } else {
            holds.fail(file, problem, sha256IfCheap(file, input));
        }
    }

    private static @Nullable String sha256IfCheap(SourceFile file, HashedInput input) {
        try {
            return file.size() <= CHEAP_TO_HASH ? input.sha256() : null;
        } catch (BadFile unreadable) {
            return null;
        }
    }

    private Optional<String> rowsHash(SourceFile file) {
        RowSink nowhere = (bytes, length) -> {};
        try (HashedInput input = new HashedInput(file, count -> services.stop().check())) {
            return newReader()
                    .read(input, 1, null, nowhere, nowhere)
                    .map(result -> result.digest().hash());
        } catch (BadFile unreadable) {
            return Optional.empty();
        }
    }

    private void onBytes(int count) {
        services.stop().check();
        bytesRead += count;
        services.operator().progress("Reading", bytesRead, bytesToRead);
    }

    private BatchReader newReader() {
        return new BatchReader(load.options().reading, Destination.of(at.table()), conventions);
    }

    private Packer newPacker(BatchReader reader, ParquetReader parquet, Uploads uploads) {
        if (load.options().stageAs == LoadOptions.StageAs.CHECKED) {
            // Named like a part, so that the next clean-up takes it if this process dies.
            Path folder = services.dryRun() ? FileUtils.getTempDirectory().toPath() : services.spool();
            Path copy = folder.resolve(at.blobs().newPart(at.next(), ".scratch"));
            return new ContentPacker(
                    new RowPacker(reader, uploads, this::whenReady),
                    new ParquetPacker(parquet, uploads, copy, this::whenReady));
        }
        Table table = at.table();
        return new OriginalPacker(
                load.options().asGiven(table != null && !table.dataColumns().isEmpty()), uploads);
    }

    private void whenReady(Verdict.Ready ready) {
        ready.warnings().forEach(LOG::warn);
        if (!ready.remembered().equals(conventions)) {
            ledger.remember(load.id(), ready.remembered());
        }
    }
}
