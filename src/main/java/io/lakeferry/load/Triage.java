package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.ledger.LoadedVersion;
import io.lakeferry.load.LoadOptions.OnResend;
import io.lakeferry.read.BadFile;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.source.SourceFile;
import io.lakeferry.warehouse.Copy;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what is new in a file, from what was loaded from its address and from others. */
final class Triage {
    private static final Logger LOG = LoggerFactory.getLogger(Triage.class);
    private static final String OR_SKIP = " To pass over it, set onResend=skip or use the skip command.";

    /** Read the file: whole, or after the records that are loaded. */
    record Read(String head, @Nullable RowsDigest after) {}

    /** A file's hash now, and whether an earlier version is its beginning. */
    private record Comparison(String sha256, boolean same, boolean grown) {}

    private final LoadOptions options;
    private final @Nullable HistoryCache loaded;
    private final Holds holds;
    private final IntConsumer onBytes;
    private final Function<SourceFile, Optional<String>> rowsHash;
    private final @Nullable Consumer<SourceFile> putOff;
    private final Ancestors ancestors;

    /**
     * Starts on one batch.
     *
     * @param rowsHash reads a file only to digest its rows; empty if they cannot be read
     * @param putOff leaves a file to a later batch; null in a dry run, where no batch ever lands
     */
    Triage(
            LoadOptions options,
            @Nullable HistoryCache loaded,
            Holds holds,
            IntConsumer onBytes,
            Function<SourceFile, Optional<String>> rowsHash,
            @Nullable Consumer<SourceFile> putOff) {
        this.options = options;
        this.loaded = loaded;
        this.holds = holds;
        this.onBytes = onBytes;
        this.rowsHash = rowsHash;
        this.putOff = putOff;
        this.ancestors = new Ancestors(loaded, onBytes);
    }

    Ancestors ancestors() {
        return ancestors;
    }

    /** Empty if the file brings nothing now. Throws BadFile for a resend that nobody has decided on. */
    Optional<Read> decide(SourceFile file) {
        LoadedFile before = before(file).orElse(null);
        if (before != null && before.stamp().equals(file.stamp())) {
            return nothingNew(file);
        }
        HeldFile skipped = holds.skipped(file).orElse(null);
        Comparison withSkipped =
                skipped == null || skipped.sha256() == null ? null : compare(file, skipped.size(), skipped.sha256());
        if (skipped != null && withSkipped != null && withSkipped.same()) {
            holds.hold(file, HeldFile.State.SKIPPED, withSkipped.sha256(), skipped.reason());
            return Optional.empty();
        }
        Comparison withBefore = before == null ? null : compare(file, before.size(), before.sha256());
        if (withBefore != null && withBefore.same()) {
            return nothingNew(file);
        } else if (withBefore != null && file.hasId()) {
            throw new BadFile(file.name() + " has the id of a loaded message, but other content. Give it a new id.");
        }
        return decideContent(file, before, withBefore, withSkipped != null && withSkipped.grown());
    }

    private Optional<Read> decideContent(
            SourceFile file, @Nullable LoadedFile before, @Nullable Comparison withBefore, boolean grownSinceSkip) {
        String head = HashedInput.head(file);
        Optional<Read> whole = Optional.of(new Read(head, null));
        LoadedFile grownFrom = withBefore != null && withBefore.grown() ? before : null;
        Optional<Ancestors.Found> ancestor = options.onResend == OnResend.APPEND || file.isAnonymous() || file.hasId()
                ? Optional.empty()
                : ancestors.longestBeginning(file, head, grownFrom == null ? 0 : grownFrom.size());
        if (ancestor.isPresent()) {
            return goOnFrom(file, head, ancestor.get());
        } else if (before == null) {
            return !grownSinceSkip || isNewData(file, "was skipped, and has grown since") ? whole : Optional.empty();
        } else if (canGoOn(before.records()) && grownFrom != null) {
            // Where its last loaded record has itself grown, the reader fails and names the line.
            return Optional.of(new Read(head, new RowsDigest(before.records(), before.rowsHash())));
        } else if (canGoOn(before.records()) && rowsHash.apply(file).equals(Optional.of(before.rowsHash()))) {
            // Saved or compressed again, with the same rows.
            return nothingNew(file);
        }
        return isNewData(file, "has changed since it was loaded") ? whole : Optional.empty();
    }

    private Optional<Read> goOnFrom(SourceFile file, String head, Ancestors.Found ancestor) {
        LoadedVersion version = ancestor.version();
        String what = "begins with all the rows of " + version.address();
        if (waitsFor(ancestor, file)) {
            return Optional.empty();
        } else if (options.onResend == OnResend.APPEND_NEW && canGoOn(version.records())) {
            return Optional.of(new Read(head, new RowsDigest(version.records(), version.rowsHash())));
        } else if (options.onResend == OnResend.SKIP) {
            skip(file, what);
            return Optional.empty();
        }
        throw new BadFile(file.name() + " " + what + "."
                + (canGoOn(version.records()) ? " To load only the rows after those, set onResend=append_new." : "")
                + " To load all its rows, set onResend=append." + OR_SKIP);
    }

    /** Whether a file that has been read should load, given that another may have brought the same rows. */
    boolean isWanted(SourceFile file, String hashOfRows) {
        Ancestors.Found twin = ancestors.twin(file, hashOfRows).orElse(null);
        if (twin == null || file.isAnonymous() || file.hasId() || options.onResend == OnResend.APPEND) {
            return true;
        }
        String what = "holds the same rows as " + twin.version().address();
        if (options.onResend == OnResend.FAIL) {
            throw undecided(file, what);
        } else if (!waitsFor(twin, file)) {
            skip(file, what);
        }
        return false;
    }

    /** To leave rows out is for good, so it waits until they are really in the table. */
    private boolean waitsFor(Ancestors.Found other, SourceFile file) {
        if (!other.onlyStaged() || putOff == null || options.onResend == OnResend.FAIL) {
            return false;
        }
        putOff.accept(file);
        return true;
    }

    /** For a file that may be new data or a correction. Only the user knows which. */
    private boolean isNewData(SourceFile file, String what) {
        if (options.onResend == OnResend.FAIL) {
            throw undecided(file, what);
        } else if (options.onResend == OnResend.SKIP) {
            skip(file, what);
        }
        return options.onResend != OnResend.SKIP;
    }

    private static BadFile undecided(SourceFile file, String what) {
        return new BadFile(file.name() + " " + what + ". If it is new data, set onResend=append." + OR_SKIP);
    }

    private void skip(SourceFile file, String what) {
        LOG.info("Skipped {}: it {}", file.name(), what);
        holds.hold(file, HeldFile.State.SKIPPED, compare(file, 0, "").sha256(), file.name() + " " + what + ".");
    }

    /** Notes that the file brings nothing more under its present stamp. */
    Optional<Read> nothingNew(SourceFile file) {
        LoadedFile known = before(file).orElse(null);
        if (loaded == null || known == null) {
            holds.hold(file, HeldFile.State.WITHOUT_ROWS, null, "");
        } else {
            loaded.restamp(known, file.stamp());
            holds.release(List.of(file.address()));
        }
        return Optional.empty();
    }

    private boolean canGoOn(long loadedRecords) {
        return options.stageAs == LoadOptions.StageAs.CHECKED && loadedRecords != Copy.UNCOUNTED;
    }

    private Optional<LoadedFile> before(SourceFile file) {
        return loaded == null ? Optional.empty() : loaded.file(file.address());
    }

    private Comparison compare(SourceFile file, long earlierSize, String earlierSha256) {
        try (HashedInput input = new HashedInput(file, onBytes)) {
            boolean begins = input.sha256After(earlierSize).equals(earlierSha256);
            String sha256 = input.sha256();
            return new Comparison(sha256, sha256.equals(earlierSha256), begins && !sha256.equals(earlierSha256));
        }
    }
}
