package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.read.BadFile;
import io.lakeferry.source.SourceFile;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Compares a file with what was loaded, or skipped, at its own address. */
record Known(@Nullable HistoryCache loaded, Holds holds, IntConsumer onBytes) {
    /** How a file relates to an earlier version. */
    enum Change {
        NONE,
        /** That version is its beginning, and ended with a line. */
        GROWN_BY_LINES,
        GROWN,
        OTHER;

        boolean isGrowth() {
            return this == GROWN_BY_LINES || this == GROWN;
        }
    }

    Optional<LoadedFile> before(SourceFile file) {
        return loaded == null ? Optional.empty() : loaded.file(file.address());
    }

    /** Whether the file has the bytes that were loaded, which is then noted under its present stamp. */
    boolean isAsLoaded(SourceFile file) {
        boolean same = before(file).filter(before -> !differs(before, file)).isPresent();
        if (same) {
            bringsNothing(file);
        }
        return same;
    }

    /** Also true for a file that cannot be read, so that reading it in earnest tells why. */
    boolean differs(LoadedFile before, SourceFile file) {
        try {
            return since(before, file) != Change.NONE;
        } catch (BadFile unreadable) {
            return true;
        }
    }

    Change since(LoadedFile before, SourceFile file) {
        return before.stamp().equals(file.stamp()) ? Change.NONE : since(before.size(), before.sha256(), file);
    }

    /** {@link Change#OTHER} also for a file that was never skipped. A skip that still holds is renewed. */
    Change sinceSkip(SourceFile file) {
        HeldFile skipped = holds.skipped(file).orElse(null);
        if (skipped == null || skipped.sha256() == null) {
            return Change.OTHER;
        }
        Change change = since(skipped.size(), skipped.sha256(), file);
        if (change == Change.NONE) {
            holds.hold(file, HeldFile.State.SKIPPED, skipped.sha256(), skipped.reason());
        }
        return change;
    }

    private Change since(long earlierSize, String earlierSha256, SourceFile file) {
        if (file.contentSize() < earlierSize || earlierSha256.isEmpty()) {
            return Change.OTHER;
        }
        try (HashedInput input = new HashedInput(file, onBytes)) {
            if (!input.sha256After(earlierSize).equals(earlierSha256)) {
                return Change.OTHER;
            }
            Change growth = input.endsWithLine() ? Change.GROWN_BY_LINES : Change.GROWN;
            return input.sha256After(1).equals(earlierSha256) ? Change.NONE : growth;
        }
    }

    String sha256(SourceFile file) {
        try (HashedInput input = new HashedInput(file, onBytes)) {
            return input.sha256();
        }
    }

    /** Notes that the file brings nothing more under its present stamp. */
    void bringsNothing(SourceFile file) {
        LoadedFile known = before(file).orElse(null);
        if (loaded == null || known == null) {
            holds.withoutRows(file, null);
        } else {
            loaded.restamp(known, file.stamp());
            holds.release(List.of(file.address()));
        }
    }
}
