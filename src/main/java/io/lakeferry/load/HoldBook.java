package io.lakeferry.load;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.HeldFile.State;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger's held files of one target, as one run of a load or an export reads and writes them. */
public final class HoldBook {
    private final TargetLedger ledger;
    private final HeldFile.Origin origin;
    private final Map<String, HeldFile> held = new HashMap<>();

    public HoldBook(TargetLedger ledger, HeldFile.Origin origin) {
        this.ledger = ledger;
        this.origin = origin;
    }

    /** Reads the ledger, and releases the files that the source no longer has. */
    public void read(Source source, Source.Listing listing) {
        held.clear();
        ledger.held().forEach(file -> held.put(file.address(), file));
        if (!source.listsEverything() || held.isEmpty()) {
            return;
        }
        Set<String> listed = Stream.concat(listing.ready().stream(), listing.unsettled().stream())
                .map(SourceFile::address)
                .collect(Collectors.toSet());
        // A skip outlasts its file, which may only be away for a moment.
        release(held.values().stream()
                .filter(hold -> hold.state() != State.SKIPPED)
                .filter(hold -> hold.origin().source().equals(origin.source()) && !listed.contains(hold.address()))
                .map(HeldFile::address)
                .toList());
    }

    /** The hold on the file's address, whatever its content was then. */
    public Optional<HeldFile> at(SourceFile file) {
        return Optional.ofNullable(held.get(file.address()));
    }

    /** The hold on the file as it is now. */
    public Optional<HeldFile> of(SourceFile file) {
        return at(file).filter(hold -> hold.stamp().equals(file.stamp()));
    }

    public Optional<HeldFile> skipped(SourceFile file) {
        return at(file).filter(hold -> hold.state() == State.SKIPPED);
    }

    /** Whether the hold spares this run from reading the file again. */
    public boolean stillHolds(HeldFile hold, SourceFile file, boolean byHand) {
        boolean sameOptions = hold.origin().options().equals(origin.options());
        return switch (hold.state()) {
            case SKIPPED -> true;
            case RETRYING -> false;
            case WITHOUT_ROWS -> sameOptions;
            case FAILED -> sameOptions && !byHand && !file.isDueAgain();
        };
    }

    public void hold(SourceFile file, State state, @Nullable String sha256, String reason) {
        // Nobody can come back to a message without a name.
        if (!file.isAnonymous()) {
            long size = sha256 == null ? file.size() : file.contentSize();
            HeldFile hold = new HeldFile(file.address(), state, origin, file.stamp(), size, sha256, reason);
            held.put(file.address(), hold);
            ledger.hold(hold);
        }
    }

    public void release(Collection<String> addresses) {
        List<String> released = addresses.stream().filter(held::containsKey).toList();
        ledger.release(released);
        released.forEach(held::remove);
    }
}
