package io.lakeferry.load;

import java.util.List;

/** A batch that is staged and not yet sealed. */
record Draft(Manifest.Action action, String loadId, List<Manifest.File> files, Cargo cargo) {
    /** Keeps a manifest, and the list of names in a statement, small. */
    static final int MAX_FILES = 10_000;
}
