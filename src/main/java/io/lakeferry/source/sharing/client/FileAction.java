package io.lakeferry.source.sharing.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One Parquet file in a listing, whichever format the server answered in. Its URL stays with the listing.
 *
 * @param id the same for the same file, also where one version removes and adds it
 * @param size in bytes, or -1 for a removal that states none
 * @param partitionValues by physical name. NULL is the empty string.
 * @param numRecords from its statistics: the rows in the file, those that a deletion vector marks included
 * @param version the commit that made the change, or a snapshot's own version
 * @param dataChange false where rows only moved between files, as in a compaction
 */
public record FileAction(
        Kind kind,
        String id,
        long size,
        Map<String, String> partitionValues,
        @Nullable Long numRecords,
        long version,
        boolean dataChange,
        @Nullable DeletionVector deletionVector) {
    public enum Kind {
        /** Also every file of a snapshot. */
        ADD,
        REMOVE,
        CDC
    }
}
