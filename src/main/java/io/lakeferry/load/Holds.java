package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.HeldFile.State;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.load.LoadReport.FailedFile;
import io.lakeferry.read.BadFile;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one run's listing that do not load: failed, skipped, without rows, or still being written. */
final class Holds {
    private final Load load;
    private final Source.Listing listing;
    private final HoldBook book;
    private final Map<String, FailedFile> failed = new LinkedHashMap<>();
    private final List<String> changing = new ArrayList<>();
    private int heldBack;

    Holds(Load load, TargetLedger ledger, Source.Listing listing) {
        this.load = load;
        this.listing = listing;
        this.book = new HoldBook(
                ledger,
                new HeldFile.Origin(
                        load.id(),
                        load.source().description(),
                        load.recipe(),
                        load.options().digest()));
    }

    Source.Listing listing() {
        return listing;
    }

    /**
     * The listed files that need a look, given the stamps of those that are loaded. A file that failed before is
     * reported again, and not read again until it, or the load's options, change.
     */
    List<SourceFile> unknownFiles(Map<String, String> loadedStamps) {
        failed.clear();
        heldBack = 0;
        book.read(load.source(), listing);
        List<SourceFile> unknown = new ArrayList<>();
        for (SourceFile file : listing.ready()) {
            HeldFile hold = book.of(file).orElse(null);
            if (file.stamp().equals(loadedStamps.get(file.address()))) {
                release(List.of(file.address()));
            } else if (hold == null || !book.stillHolds(hold, file, load.isByHand())) {
                unknown.add(file);
            } else if (hold.state() == State.FAILED) {
                failed.put(file.address(), new FailedFile(file.address(), hold.reason(), List.of()));
            }
        }
        return unknown;
    }

    /** Whether the file failed as it is now. */
    boolean failedBefore(SourceFile file) {
        return book.of(file).filter(HeldFile::isStuck).isPresent();
    }

    /** Whether a file of this address has failed. */
    boolean wasStuck(SourceFile file) {
        return book.at(file).filter(HeldFile::isStuck).isPresent();
    }

    /** Whether a file that has failed is being written again. */
    boolean awaitsCorrection() {
        return listing.unsettled().stream().anyMatch(this::wasStuck);
    }

    boolean hasFailures() {
        return !failed.isEmpty();
    }

    boolean isPlainlyWithoutRows(SourceFile file) {
        return book.of(file)
                .filter(hold ->
                        hold.state() == State.WITHOUT_ROWS && hold.reason().isEmpty())
                .isPresent();
    }

    /** The listed files, but for those that are skipped as they are now. */
    List<SourceFile> unskipped() {
        return listing.ready().stream()
                .filter(file -> book.of(file)
                        .filter(hold -> hold.state() == State.SKIPPED)
                        .isEmpty())
                .toList();
    }

    Optional<HeldFile> skipped(SourceFile file) {
        return book.skipped(file);
    }

    /** Whether the file has failed in this run. */
    boolean hasFailed(SourceFile file) {
        return failed.containsKey(file.address());
    }

    /** For a file that this run reads once more. */
    void takeBackFailure(SourceFile file) {
        if (failed.remove(file.address()) != null) {
            release(List.of(file.address()));
        }
    }

    void fail(SourceFile file, BadFile problem, @Nullable String sha256) {
        String reason = String.valueOf(problem.getMessage());
        failed.put(file.address(), new FailedFile(file.address(), reason, problem.badRows()));
        hold(file, State.FAILED, sha256, reason);
    }

    void withoutRows(SourceFile file, @Nullable String sha256) {
        hold(file, State.WITHOUT_ROWS, sha256, "");
    }

    void perhapsWithoutRows(SourceFile file, String sha256) {
        hold(file, State.WITHOUT_ROWS, sha256, file.name() + " has no rows, and no header that fits the table.");
    }

    /** These wait for a file before them. */
    void holdBack(List<SourceFile> files) {
        heldBack += files.size();
    }

    void hold(SourceFile file, State state, @Nullable String sha256, String reason) {
        book.hold(file, state, sha256, reason);
    }

    void changedWhileRead(SourceFile file) {
        changed(file.address(), file.name());
    }

    void sourceChanged() {
        changed(load.source().description(), load.source().description());
    }

    private void changed(String address, String name) {
        if (load.isByHand() || !load.source().listsEverything()) {
            // Success would tell the user, or a stock source, that the file is done with.
            failed.put(
                    address,
                    new FailedFile(
                            address,
                            name + " changed while it was read. Load it again once it is complete.",
                            List.of()));
        } else {
            changing.add(name);
        }
    }

    void release(Collection<String> addresses) {
        book.release(addresses);
    }

    List<FailedFile> failed() {
        String consequence = load.options().action().replacesTable()
                ? " The table is left as it was."
                : heldBack == 0
                        ? ""
                        : " To keep their order, the merge holds back " + Words.count(heldBack, "later file")
                                + " until it is mended or skipped.";
        return failed.values().stream()
                .map(file -> new FailedFile(file.address(), file.message() + consequence, file.badRows()))
                .toList();
    }

    boolean hasUnsettled() {
        return !changing.isEmpty() || !listing.unsettled().isEmpty();
    }

    List<String> waiting() {
        return Stream.concat(listing.waiting().stream(), changing.stream()).toList();
    }
}
