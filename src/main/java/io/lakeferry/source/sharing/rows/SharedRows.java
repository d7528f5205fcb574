package io.lakeferry.source.sharing.rows;

import io.lakeferry.source.Delivery;
import io.lakeferry.source.Gap;
import io.lakeferry.source.SourceTable.State;
import io.lakeferry.source.sharing.client.FileGone;
import io.lakeferry.source.sharing.client.FileListing;
import java.util.Optional;

/**
 * The rows of one listing.
 *
 * @param areChanges whether a snapshot could make up for a file that is gone
 */
record SharedRows(State state, FileListing listing, FetchAhead parts, boolean areChanges) implements Delivery {
    /** The changes between a version and itself. */
    record None(State state) implements Delivery {
        @Override
        public Optional<Part> next() {
            return Optional.empty();
        }

        @Override
        public void close() {
            // It holds no files.
        }
    }

    @Override
    public Optional<Part> next() {
        try {
            return parts.next();
        } catch (FileGone gone) {
            throw areChanges ? new Gap("A file of the changes since the last load is gone, as after a VACUUM.") : gone;
        }
    }

    @Override
    public void close() {
        try (listing) {
            parts.close();
        }
    }
}
