package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.load.LoadOptions.OnResend;
import io.lakeferry.read.BadFile;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.source.SourceFile;
import io.lakeferry.warehouse.Copy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what is new in a file, from what was loaded from its address and from others.
 *
 * @param loaded null while the table is absent
 * @param rowsHash reads a file only to digest its rows; empty if they cannot be read
 */
record Triage(
        LoadOptions options,
        @Nullable HistoryCache loaded,
        Holds holds,
        IntConsumer onBytes,
        Function<SourceFile, Optional<String>> rowsHash) {
    private static final Logger LOG = LoggerFactory.getLogger(Triage.class);

    /** Read the file: whole, or after the records that are loaded. */
    record Read(@Nullable RowsDigest after) {}

    private static final Optional<Read> WHOLE = Optional.of(new Read(null));

    /** A file's hash now, and whether an earlier version is its beginning. */
    private record Comparison(String sha256, boolean same, boolean grown) {}

    /** Empty if the file brings nothing. Throws BadFile for a resend that nobody has decided on. */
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
        } else if (before != null) {
            return decideChanged(file, before);
        } else if (withSkipped != null && withSkipped.grown()) {
            return resend(file, withSkipped.sha256(), "was skipped, and has grown since") ? WHOLE : Optional.empty();
        }
        return WHOLE;
    }

    private Optional<Read> decideChanged(SourceFile file, LoadedFile before) {
        Comparison now = compare(file, before.size(), before.sha256());
        boolean counted = options.stageAs == LoadOptions.StageAs.CHECKED && before.records() != Copy.UNCOUNTED;
        if (now.same()) {
            return nothingNew(file);
        } else if (now.grown() && counted) {
            // Where its last loaded record has itself grown, the reader fails and names the line.
            return Optional.of(new Read(new RowsDigest(before.records(), before.rowsHash())));
        } else if (counted && rowsHash.apply(file).equals(Optional.of(before.rowsHash()))) {
            // Saved or compressed again, with the same rows.
            return nothingNew(file);
        }
        return resend(file, now.sha256(), "has changed since it was loaded") ? WHOLE : Optional.empty();
    }

    /** Notes that a file which is loaded brings nothing more under its present stamp. */
    Optional<Read> nothingNew(SourceFile file) {
        before(file).ifPresent(known -> Objects.requireNonNull(loaded).restamp(known, file.stamp()));
        holds.release(List.of(file.address()));
        return Optional.empty();
    }

    /** The address of a loaded file that brought these rows. */
    Optional<String> twin(SourceFile file, String hash) {
        return loaded == null
                ? Optional.empty()
                : loaded.twin(file.address(), hash).map(LoadedFile::address);
    }

    /** Whether to load a file that may be new data, a correction or a repeat. Only the user knows which. */
    boolean resend(SourceFile file, String sha256, String what) {
        if (options.onResend == OnResend.FAIL) {
            throw new BadFile(file.name() + " " + what + ". If it is new data, set onResend=append; to pass over it,"
                    + " set onResend=skip or use the skip command.");
        } else if (options.onResend == OnResend.SKIP) {
            LOG.info("Skipped {}: it {}", file.name(), what);
            holds.hold(file, HeldFile.State.SKIPPED, sha256, file.name() + " " + what + ".");
        }
        return options.onResend == OnResend.APPEND;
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
