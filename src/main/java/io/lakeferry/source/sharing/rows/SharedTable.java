package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.source.Delivery;
import io.lakeferry.source.SourceFile;
import io.lakeferry.source.SourceTable;
import io.lakeferry.source.SourceTable.State;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileListing;
import io.lakeferry.source.sharing.client.Metadata;
import io.lakeferry.source.sharing.client.SharingClient;
import io.lakeferry.source.sharing.client.TableRef;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table or view of a share. */
public final class SharedTable implements SourceTable {
    private final SharingClient client;
    private final TableRef table;
    private final List<String> name;
    private final ZoneId zone;
    private final boolean fullRefresh;
    private final int downloads;
    private final StopSignal stop;
    private @Nullable Metadata metadata;

    /**
     * Makes no request.
     *
     * @param zone of partition values that are times without an offset
     * @param fullRefresh whether to distrust the table's versions
     * @param downloads how many files are fetched at once
     */
    public SharedTable(
            SharingClient client,
            TableRef table,
            List<String> name,
            ZoneId zone,
            boolean fullRefresh,
            int downloads,
            StopSignal stop) {
        this.client = client;
        this.table = table;
        this.name = List.copyOf(name);
        this.zone = zone;
        this.fullRefresh = fullRefresh;
        this.downloads = downloads;
        this.stop = stop;
    }

    @Override
    public String address() {
        return table.address();
    }

    @Override
    public List<String> name() {
        return name;
    }

    @Override
    public State state() {
        return state(metadata(), schema(metadata()));
    }

    @Override
    public Delivery snapshot(Path folder) {
        // With this checkpoint no later run takes a view for unchanged, and an idle table still costs one request.
        boolean isView = client.isView(table);
        return keeping(client.snapshot(table), listing -> {
            DeltaSchema schema = schema(listing.metadata());
            return new SharedRows(
                    isView
                            ? new State(Checkpoint.UNVERSIONED, false, schema.columns())
                            : state(listing.metadata(), schema),
                    listing,
                    fetch(listing, schema, FileChange.ofSnapshot(listing.files()), folder),
                    false);
        });
    }

    @Override
    public Delivery changesSince(String checkpoint, Path folder, boolean orSnapshot) {
        DeltaSchema schema = schema(metadata());
        Changes changes = new Changes(client, table, metadata(), schema);
        long start = changes.start(checkpoint);
        return start == metadata().version()
                ? new SharedRows.None(state())
                : keeping(
                        changes.after(start),
                        listing -> new SharedRows(
                                state(),
                                listing,
                                fetch(listing, schema, changes.in(listing, orSnapshot), folder),
                                true));
    }

    /**
     * The latest version as plain Parquet files, with the table's own names and its partition columns. Each is fetched
     * when first read, and stays in the folder, which must exist.
     */
    public List<SourceFile> files(Path folder) {
        return keeping(client.snapshot(table), listing -> {
            DeltaSchema schema = schema(listing.metadata());
            List<SourceFile> files = new ArrayList<>();
            for (FileAction file : listing.files()) {
                files.add(new WholeFile(
                        address() + "/" + file.id(),
                        table + "/" + (files.size() + 1) + ".parquet",
                        file,
                        () -> new PartMaker(table.toString(), listing, schema, zone),
                        folder.resolve(UUID.randomUUID() + ".parquet")));
            }
            return files;
        });
    }

    private Metadata metadata() {
        if (metadata == null) {
            metadata = client.metadata(table);
        }
        return metadata;
    }

    private DeltaSchema schema(Metadata of) {
        return DeltaSchema.of(table.toString(), of);
    }

    private State state(Metadata of, DeltaSchema schema) {
        String checkpoint = of.isVersioned()
                ? new Checkpoint(of.id(), of.version(), schema.digest()).toString()
                : Checkpoint.UNVERSIONED;
        return new State(checkpoint, of.isVersioned() && !fullRefresh, schema.columns());
    }

    private FetchAhead fetch(FileListing listing, DeltaSchema schema, List<FileChange> changes, Path folder) {
        return new FetchAhead(new PartMaker(table.toString(), listing, schema, zone), changes, folder, downloads, stop);
    }

    /** Closes the listing unless the result takes it over. */
    private static <T> T keeping(FileListing listing, Function<FileListing, T> owner) {
        try {
            return owner.apply(listing);
        } catch (RuntimeException failed) {
            listing.close();
            throw failed;
        }
    }
}
