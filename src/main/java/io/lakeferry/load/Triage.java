package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.ledger.LoadedVersion;
import io.lakeferry.load.Known.Change;
import io.lakeferry.load.LoadOptions.OnResend;
import io.lakeferry.read.BadFile;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.source.SourceFile;
import io.lakeferry.warehouse.Copy;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what is new in a file, from what was loaded from its address and from others. */
final class Triage {
    private static final Logger LOG = LoggerFactory.getLogger(Triage.class);
    private static final String OR_SKIP = " To pass over it, set onResend=skip or use the skip command.";

    /**
     * Read the file: whole, or after the records that are loaded.
     *
     * @param corrects whether its rows take the place of those that it brought before
     */
    record Read(@Nullable RowsDigest after, boolean corrects) {}

    private static final Optional<Read> WHOLE = Optional.of(new Read(null, false));

    private final LoadOptions options;
    private final Known known;
    private final Predicate<SourceFile> readsAgain;
    private final Function<SourceFile, Optional<String>> rowsHash;
    private final @Nullable Consumer<SourceFile> putOff;
    private final Ancestors ancestors;

    /**
     * Starts on one batch.
     *
     * @param readsAgain the files that load whole, whatever they have brought before
     * @param rowsHash reads a file only to digest its rows; empty if they cannot be read
     * @param putOff leaves a file to a later batch; null in a dry run, where no batch ever lands
     */
    Triage(
            LoadOptions options,
            Known known,
            Predicate<SourceFile> readsAgain,
            Function<SourceFile, Optional<String>> rowsHash,
            @Nullable Consumer<SourceFile> putOff) {
        this.options = options;
        this.known = known;
        this.readsAgain = readsAgain;
        this.rowsHash = rowsHash;
        this.putOff = putOff;
        this.ancestors = new Ancestors(known.loaded(), known.onBytes());
    }

    Ancestors ancestors() {
        return ancestors;
    }

    /** Empty if the file brings nothing now. Throws BadFile for a resend that nobody has decided on. */
    Optional<Read> decide(SourceFile file, HashedInput input) {
        LoadedFile before = before(file);
        if (before != null && before.stamp().equals(file.stamp())) {
            return nothingNew(file);
        }
        requireStillThere(file);
        Change sinceSkip = known.sinceSkip(file);
        if (sinceSkip == Change.NONE) {
            return Optional.empty();
        }
        Change change = before == null ? Change.OTHER : known.since(before, file);
        if (change == Change.NONE) {
            return nothingNew(file);
        } else if (before != null && file.hasId()) {
            throw new BadFile(file.name() + " has the id of a loaded message, but other content. Give it a new id.");
        } else if (options.action() != Action.APPEND) {
            requireNotMerelyTouched(file, before);
            return WHOLE;
        }
        Optional<Ancestors.Found> ancestor = ancestor(file, input, change.isGrowth() ? before : null);
        if (ancestor.isPresent()) {
            return goOnFrom(file, ancestor.get());
        } else if (before == null || isNewAgain(before)) {
            return !sinceSkip.isGrowth() || isNewData(file, "was skipped, and has grown since", "")
                    ? WHOLE
                    : Optional.empty();
        }
        return decideChanged(file, before, change);
    }

    /** Another process may have loaded and taken this very file since it was fetched. That is no return. */
    private void requireStillThere(SourceFile file) {
        if (known.before(file).filter(LoadedFile::wasTakenAway).isPresent() && !file.isStillThere()) {
            throw new BadFile(file.name() + " has gone since it was listed.");
        }
    }

    /** Nobody read a file that was passed over, so a touch looks like a rewrite, and old rows would replace newer. */
    private static void requireNotMerelyTouched(SourceFile file, @Nullable LoadedFile before) {
        if (before != null && Action.of(before.action()) == Action.SKIP && before.size() == file.size()) {
            throw new BadFile(file.name() + " was touched or rewritten after existingFiles=skip passed over it, and has"
                    + " the same size. If its rows are the old ones, use the skip command. If they are new, run reset"
                    + " with --file.");
        }
    }

    /**
     * What this address has loaded, as far as that counts.  Outside append mode a name that
     * returns is read even with the same rows, since others may have replaced those meanwhile.
     */
    private @Nullable LoadedFile before(SourceFile file) {
        return known.before(file)
                .filter(before -> !readsAgain.test(file))
                .filter(before -> !before.wasTakenAway()
                        || (options.action() == Action.APPEND && options.onResend != OnResend.APPEND))
                .orElse(null);
    }

    /** A name that returns after its file was moved or deleted is a new file's, unless names stand for their rows. */
    private boolean isNewAgain(LoadedFile before) {
        return before.wasTakenAway() && options.onResend != OnResend.REPLACE;
    }

    private boolean mayRepeatOthers(SourceFile file) {
        return options.onResend == OnResend.APPEND || file.isAnonymous() || file.hasId();
    }

    private Optional<Ancestors.Found> ancestor(SourceFile file, HashedInput input, @Nullable LoadedFile grownFrom) {
        if (mayRepeatOthers(file)) {
            return Optional.empty();
        }
        return ancestors
                .longestBeginning(
                        file, input.head(), options.addedDigest(file), grownFrom == null ? 0 : grownFrom.size())
                .or(() -> Optional.ofNullable(grownFrom)
                        .filter(this::isNewAgain)
                        .map(gone -> new Ancestors.Found(gone.version(), false)));
    }

    private Optional<Read> decideChanged(SourceFile file, LoadedFile before, Change change) {
        boolean corrects = options.onResend == OnResend.REPLACE;
        if (canGoOn(before.records()) && (corrects ? change == Change.GROWN_BY_LINES : change.isGrowth())) {
            // Where its last loaded record has itself grown, the reader fails and names the line.
            return Optional.of(new Read(new RowsDigest(before.records(), before.rowsHash()), false));
        } else if (canGoOn(before.records()) && rowsHash.apply(file).equals(Optional.of(before.rowsHash()))) {
            // Saved or compressed again, with the same rows.
            return nothingNew(file);
        } else if (Action.of(before.action()) == Action.SKIP) {
            String what = "has changed since existingFiles=skip passed over it";
            return isNewData(file, what, "") ? WHOLE : Optional.empty();
        } else if (corrects) {
            return Optional.of(new Read(null, true));
        }
        String orCorrection = " If it corrects the rows that it brought, set onResend=replace.";
        return isNewData(file, "has changed since it was loaded", orCorrection) ? WHOLE : Optional.empty();
    }

    private Optional<Read> goOnFrom(SourceFile file, Ancestors.Found ancestor) {
        LoadedVersion version = ancestor.version();
        String what = "begins with all the rows of " + nameOf(version, file);
        if (waitsFor(ancestor, file)) {
            return Optional.empty();
        } else if (options.onResend == OnResend.APPEND_NEW && canGoOn(version.records())) {
            return Optional.of(new Read(new RowsDigest(version.records(), version.rowsHash()), false));
        } else if (options.onResend == OnResend.SKIP) {
            skip(file, what);
            return Optional.empty();
        }
        throw new BadFile(file.name() + " " + what + "."
                + (canGoOn(version.records()) ? " To load only the rows after those, set onResend=append_new." : "")
                + " To load all its rows, set onResend=append." + OR_SKIP);
    }

    private static String nameOf(LoadedVersion other, SourceFile file) {
        return other.address().equals(file.address()) ? "an earlier file of its name" : other.address();
    }

    /** Whether a file that has been read should load, given that it or another may have brought the same rows. */
    boolean isWanted(SourceFile file, String hashOfRows) {
        LoadedFile before = before(file);
        if (before != null && before.rowsHash().equals(hashOfRows)) {
            nothingNew(file);
            return false;
        } else if (options.action() != Action.APPEND || mayRepeatOthers(file)) {
            return true;
        }
        Ancestors.Found twin = ancestors
                .twin(before != null && isNewAgain(before) ? History.NO_FILE : file.address(), hashOfRows)
                .orElse(null);
        if (twin == null) {
            return true;
        }
        String what = "holds the same rows as " + nameOf(twin.version(), file);
        if (isUndecided()) {
            throw undecided(file, what, "");
        } else if (!waitsFor(twin, file)) {
            skip(file, what);
        }
        return false;
    }

    /** onResend=replace speaks only of a file's own rows. */
    private boolean isUndecided() {
        return options.onResend == OnResend.FAIL || options.onResend == OnResend.REPLACE;
    }

    /** To leave rows out is for good, so it waits until they are really in the table. */
    private boolean waitsFor(Ancestors.Found other, SourceFile file) {
        if (!other.onlyStaged() || putOff == null || isUndecided()) {
            return false;
        }
        putOff.accept(file);
        return true;
    }

    /** For a file that may be new data or a correction. Only the user knows which. */
    private boolean isNewData(SourceFile file, String what, String furtherAdvice) {
        if (isUndecided()) {
            throw undecided(file, what, furtherAdvice);
        } else if (options.onResend == OnResend.SKIP) {
            skip(file, what);
        }
        return options.onResend != OnResend.SKIP;
    }

    private static BadFile undecided(SourceFile file, String what, String furtherAdvice) {
        return new BadFile(
                file.name() + " " + what + ". If it is new data, set onResend=append." + furtherAdvice + OR_SKIP);
    }

    private void skip(SourceFile file, String what) {
        LOG.info("Skipped {}: it {}", file.name(), what);
        known.holds().hold(file, HeldFile.State.SKIPPED, known.sha256(file), file.name() + " " + what + ".");
    }

    Optional<Read> nothingNew(SourceFile file) {
        if (known.before(file).filter(LoadedFile::wasTakenAway).isPresent()) {
            LOG.info("{} has come again with the rows that it brought before, and is not loaded again", file.name());
        }
        known.bringsNothing(file);
        return Optional.empty();
    }

    private boolean canGoOn(long loadedRecords) {
        return options.stageAs == LoadOptions.StageAs.CHECKED && loadedRecords != Copy.UNCOUNTED;
    }
}
