package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.Failure;
import io.lakeferry.source.Gap;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import io.lakeferry.source.sharing.client.FileListing;
import io.lakeferry.source.sharing.client.Metadata;
import io.lakeferry.source.sharing.client.NoHistory;
import io.lakeferry.source.sharing.client.SharingClient;
import io.lakeferry.source.sharing.client.TableRef;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files that lead from a checkpoint to the table as it is now. Each method may throw {@link Gap}. */
record Changes(SharingClient client, TableRef table, Metadata now, DeltaSchema schema) {
    /** Below this, a reload saves too little to be worth listing the whole table. */
    static final long SMALL_BYTES = 64L << 20;

    private static final double CLEARLY_MORE = 1.5;

    /** The version that the checkpoint names, if the table follows from it. */
    long start(String checkpoint) {
        Checkpoint last = Checkpoint.parse(checkpoint)
                .filter(unused -> now.isVersioned())
                .orElseThrow(() -> new Gap("The provider gives no versions for it, as for a view."));
        requireSameTable(last.tableId());
        if (last.version() > now.version()) {
            throw new Gap("The provider's table is at version " + now.version() + ", and version " + last.version()
                    + " was already loaded.");
        }
        if (!last.schema().equals(schema.digest())) {
            try (FileListing then = history(last.version(), last.version())) {
                DeltaSchema earlier = requireReadable(then.metadata());
                if (!earlier.digest().equals(last.schema())) {
                    throw changedSchema();
                }
            }
        }
        return last.version();
    }

    /** The change feed is the smaller, but it may have been off for some of the versions. */
    FileListing after(long version) {
        if (!Boolean.parseBoolean(now.configuration().get("delta.enableChangeDataFeed"))
                && !Boolean.parseBoolean(now.configuration().get("enableChangeDataFeed"))) {
            return history(version + 1, now.version());
        }
        try {
            return client.changes(table, version + 1, now.version());
        } catch (NoHistory refused) {
            return history(version + 1, now.version());
        }
    }

    List<FileChange> in(FileListing listing, boolean orSnapshot) {
        Stream.concat(Stream.of(listing.metadata()), listing.laterMetadata().stream())
                .forEach(this::requireReadable);
        List<FileChange> changes = FileChange.ofVersions(listing.files());
        List<FileAction> files = changes.stream().map(FileChange::file).toList();
        if (!schema.partitions().isEmpty()
                && files.stream()
                        .anyMatch(file -> file.kind() == Kind.REMOVE
                                && file.size() <= 0
                                && file.partitionValues().isEmpty())) {
            throw new Gap("The table's history does not say which partition a removed file was in.");
        }
        // New files alone are never more than a reload.
        if (orSnapshot && bytes(files.stream().filter(file -> file.kind() != Kind.ADD)) > SMALL_BYTES) {
            try (FileListing whole = client.snapshot(table)) {
                if (bytes(files.stream()) > CLEARLY_MORE * bytes(whole.files().stream())) {
                    throw new Gap("The changes since the last load are larger than the whole table.");
                }
            }
        }
        return changes;
    }

    private static double bytes(Stream<FileAction> files) {
        return files.mapToDouble(FileAction::size).sum();
    }

    private FileListing history(long from, long to) {
        try {
            return client.history(table, from, to);
        } catch (NoHistory refused) {
            throw new Gap("The provider shares no history from version " + from + ". " + refused.getMessage());
        }
    }

    private void requireSameTable(String id) {
        if (!id.equals(now.id())) {
            throw new Gap("The provider has created the table anew.");
        }
    }

    private DeltaSchema requireReadable(Metadata then) {
        requireSameTable(then.id());
        DeltaSchema earlier;
        try {
            earlier = DeltaSchema.of(table.toString(), then);
        } catch (Failure unreadable) {
            throw new Gap("An earlier version cannot be read. " + unreadable.getMessage());
        }
        if (!schema.continues(earlier)) {
            throw changedSchema();
        }
        return earlier;
    }

    private static Gap changedSchema() {
        return new Gap("The table's columns or partitioning changed, so its earlier files no longer read as they did.");
    }
}
