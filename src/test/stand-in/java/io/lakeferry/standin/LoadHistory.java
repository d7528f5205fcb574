package io.lakeferry.standin;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The paths that one table has loaded, and those that a running COPY holds. */
final class LoadHistory {
    private final Set<String> loaded = new HashSet<>();
    private final Set<String> held = new HashSet<>();

    synchronized List<String> unloaded(List<String> paths) {
        return paths.stream().filter(path -> !loaded.contains(path)).toList();
    }

    /** Gives the paths that the caller is to load, and must release. */
    synchronized List<String> claim(List<String> paths, boolean force) {
        List<String> wanted = force ? paths : unloaded(paths);
        if (!Collections.disjoint(held, wanted)) {
            throw new SqlError(
                    "COPY_INTO_DUPLICATED_FILES_COPY_NOT_ALLOWED",
                    "25000",
                    "Duplicated files were committed in a concurrent COPY INTO operation. Please try again later.");
        }
        held.addAll(wanted);
        return wanted;
    }

    synchronized void record(List<String> paths) {
        loaded.addAll(paths);
    }

    synchronized void release(List<String> paths) {
        paths.forEach(held::remove);
    }
}
