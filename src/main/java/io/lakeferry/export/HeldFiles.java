package io.lakeferry.export;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.load.HashedInput;
import io.lakeferry.load.HoldBook;
import io.lakeferry.read.BadFile;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The source files that an export leaves alone until they change: failed ones, and skipped ones. */
final class HeldFiles {
    private final ExportRun run;
    private final HoldBook book;
    private final Map<String, String> failures = new LinkedHashMap<>();

    HeldFiles(ExportRun run, Source source, Source.Listing listing) {
        this.run = run;
        Export export = run.export();
        this.book = new HoldBook(
                run.ledger(),
                new HeldFile.Origin(
                        export.id(),
                        source.description(),
                        export.recipe(),
                        export.options().digest()));
        book.read(source, listing);
    }

    boolean isSkipped(SourceFile file) {
        return book.skipped(file)
                .filter(hold -> hold.stamp().equals(file.stamp())
                        || sha256(file).filter(now -> now.equals(hold.sha256())).isPresent())
                .isPresent();
    }

    /** Whether the file has failed as it is now, under these options. It is then reported again. */
    boolean stillFails(SourceFile file) {
        Optional<HeldFile> failure = book.of(file)
                .filter(hold -> hold.isStuck()
                        && book.stillHolds(hold, file, run.export().isByHand()));
        failure.ifPresent(hold -> report(file, hold.reason()));
        return failure.isPresent();
    }

    void fail(SourceFile file, String reason) {
        run.journal();
        report(file, reason);
        book.hold(file, HeldFile.State.FAILED, sha256(file).orElse(null), reason);
    }

    private void report(SourceFile file, String reason) {
        if (failures.putIfAbsent(file.address(), reason) == null) {
            run.failed(file.address(), reason);
        }
    }

    boolean hasFailures() {
        return !failures.isEmpty();
    }

    void release(Collection<String> addresses) {
        book.release(addresses);
    }

    /** A message's stamp is new each time that it comes, so only its content shows that it was skipped. */
    private Optional<String> sha256(SourceFile file) {
        try (HashedInput input = new HashedInput(file, count -> run.checkStop())) {
            return Optional.of(input.sha256());
        } catch (BadFile unreadable) {
            return Optional.empty();
        }
    }
}
