package io.lakeferry.load;

import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.LoadedVersion;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.source.SourceFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Finds rows that came under another name: a copy, a rotated log, a moved folder, a cumulative export. */
final class Ancestors {
    /** Files that begin alike may be many. Only this many of the longest are compared. */
    private static final int MOST_CANDIDATES = 64;

    /** A version that is only staged may yet fail to land. */
    record Found(LoadedVersion version, boolean onlyStaged) {}

    private final @Nullable HistoryCache loaded;
    private final IntConsumer onBytes;
    private final Map<String, List<Found>> stagedByHead = new HashMap<>();
    private final Map<String, Found> stagedByRows = new HashMap<>();

    Ancestors(@Nullable HistoryCache loaded, IntConsumer onBytes) {
        this.loaded = loaded;
        this.onBytes = onBytes;
    }

    void addStaged(Manifest.File file) {
        Found found = new Found(
                new LoadedVersion(file.address(), file.size(), file.sha256(), file.records(), file.rowsHash()), true);
        stagedByRows.put(file.rowsHash(), found);
        List<Found> alike = stagedByHead.computeIfAbsent(file.head(), head -> new ArrayList<>());
        if (alike.size() == MOST_CANDIDATES) {
            alike.remove(0);
        }
        alike.add(found);
    }

    void forgetStaged() {
        stagedByHead.clear();
        stagedByRows.clear();
    }

    /** A file with these very rows, at any other address. */
    Optional<Found> twin(String address, String rowsHash) {
        return Optional.ofNullable(loaded)
                .flatMap(cache -> cache.twin(address, rowsHash))
                .map(version -> new Found(version, false))
                .or(() -> Optional.ofNullable(stagedByRows.get(rowsHash)));
    }

    /**
     * The longest other file, of more than these bytes, whose bytes this one begins with and goes on from.
     *
     * @param added the digest of the values that addColumns gives it, which the other must share
     */
    Optional<Found> longestBeginning(SourceFile file, String head, String added, long longerThan) {
        List<Found> candidates = new ArrayList<>(stagedByHead.getOrDefault(head, List.of()));
        if (loaded != null) {
            loaded.versions(head, file.contentSize(), MOST_CANDIDATES)
                    .forEach(version -> candidates.add(new Found(version, false)));
        }
        candidates.removeIf(found -> found.version().address().equals(file.address())
                || !RowsDigest.addedIn(found.version().rowsHash()).equals(RowsDigest.addedIn(added))
                || found.version().size() <= longerThan
                || found.version().size() >= file.contentSize());
        candidates.sort(Comparator.comparingLong(found -> found.version().size()));
        Found longest = null;
        try (HashedInput input = new HashedInput(file, onBytes)) {
            long position = 0;
            for (Found candidate : candidates) {
                LoadedVersion version = candidate.version();
                if (input.sha256After(version.size() - position).equals(version.sha256())) {
                    longest = candidate;
                }
                position = version.size();
            }
        }
        return Optional.ofNullable(longest);
    }
}
