package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.source.sharing.client.DeletionVector;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import io.lakeferry.source.sharing.client.FileGone;
import io.lakeferry.source.sharing.client.FileListing;
import io.lakeferry.source.sharing.client.Metadata;
import io.lakeferry.source.sharing.client.NoHistory;
import io.lakeferry.source.sharing.client.SharingClient;
import io.lakeferry.source.sharing.client.TableRef;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Lists whatever a test says, also what no Delta writer here could produce. */
final class Provider implements SharingClient {
    static final TableRef TABLE = new TableRef("Share", "Schema", "Table");

    final List<FileAction> live = new ArrayList<>();
    final List<FileAction> history = new ArrayList<>();
    final List<FileAction> feed = new ArrayList<>();
    final Map<String, String> configuration = new HashMap<>();
    final List<String> calls = new ArrayList<>();
    final List<String> downloads = new CopyOnWriteArrayList<>();
    final StopSignal stop = new StopSignal();

    /** The metadata of earlier versions, each from its version on. */
    private final List<Metadata> earlier = new ArrayList<>();

    private final Path storage;

    String id = "one";
    long version;
    boolean versioned = true;
    boolean sharesHistory = true;
    boolean sharesFeed = true;
    String schema;
    List<String> partitionColumns = List.of();
    int readerVersion = 3;
    Set<String> features = Set.of();
    ZoneId zone = ZoneOffset.UTC;
    boolean fullRefresh;

    Provider(Path storage, String... fields) {
        this.storage = storage;
        schema = Schemas.struct(fields);
    }

    SharedTable table() {
        return new SharedTable(this, TABLE, List.of("Table"), zone, fullRefresh, 2, stop);
    }

    /** The metadata as it is now holds until this version, and what the test sets next from the one after. */
    void endOfSchema() {
        earlier.add(now());
        version++;
    }

    /** Stores the rows of a SELECT, with further options of DuckDB's COPY. */
    FileAction file(String name, String select, String... options) {
        long rows = Duck.update("COPY (%s) TO $$%s$$ (%s)"
                .formatted(select, storage.resolve(name), "FORMAT parquet," + String.join(",", options)));
        return new FileAction(Kind.ADD, name, storage.resolve(name).toFile().length(), Map.of(), rows, 0, true, null);
    }

    static FileAction in(FileAction file, Map<String, String> partition) {
        return new FileAction(
                file.kind(), file.id(), file.size(), partition, file.numRecords(), file.version(), true, null);
    }

    static FileAction sized(FileAction file, long size, Long rows) {
        return new FileAction(file.kind(), file.id(), size, file.partitionValues(), rows, file.version(), true, null);
    }

    /** The file as one version adds, removes or publishes it, with these rows marked as deleted. */
    static FileAction at(long version, Kind kind, FileAction file, long... deleted) {
        return new FileAction(
                kind,
                file.id(),
                file.size(),
                file.partitionValues(),
                file.numRecords(),
                version,
                kind != Kind.CDC,
                deleted.length == 0 ? null : vector(deleted));
    }

    private static DeletionVector vector(long... deleted) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(Integer.reverseBytes(1_681_511_377));
            Roaring64NavigableMap.bitmapOf(deleted).serializePortable(out);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return new DeletionVector(true, HexFormat.of().formatHex(bytes.toByteArray()), 0, bytes.size(), deleted.length);
    }

    private Metadata now() {
        return new Metadata(
                id, version, versioned, schema, partitionColumns, Map.copyOf(configuration), readerVersion, features);
    }

    @Override
    public Metadata metadata(TableRef table) {
        calls.add("metadata");
        return now();
    }

    @Override
    public boolean isView(TableRef table) {
        return false;
    }

    @Override
    public FileListing snapshot(TableRef table) {
        calls.add("snapshot");
        return new Listing(this, now(), List.of(), List.copyOf(live));
    }

    @Override
    public FileListing changes(TableRef table, long from, long to) {
        calls.add("changes");
        return between(sharesHistory && sharesFeed, feed, from, to);
    }

    @Override
    public FileListing history(TableRef table, long from, long to) {
        calls.add("history");
        return between(sharesHistory, history, from, to);
    }

    private FileListing between(boolean shared, List<FileAction> actions, long from, long to) {
        if (!shared) {
            throw new NoHistory("It is not shared.");
        }
        List<Metadata> all = new ArrayList<>(
                earlier.stream().filter(then -> then.version() >= from).toList());
        all.add(now());
        return new Listing(
                this,
                all.get(0),
                from == to ? List.of() : all.subList(1, all.size()),
                actions.stream()
                        .filter(action -> action.version() >= from && action.version() <= to)
                        .toList());
    }

    @Override
    public List<String> shares() {
        return List.of(TABLE.share());
    }

    @Override
    public List<String> schemas(String share) {
        return List.of(TABLE.schema());
    }

    @Override
    public List<TableRef> tables(String share, String schema) {
        return List.of(TABLE);
    }

    private record Listing(Provider provider, Metadata metadata, List<Metadata> laterMetadata, List<FileAction> files)
            implements FileListing {
        @Override
        public void download(FileAction file, Path to) {
            provider.downloads.add(file.id());
            try {
                Files.copy(provider.storage.resolve(file.id()), to, StandardCopyOption.REPLACE_EXISTING);
            } catch (IOException missing) {
                throw new FileGone(file.id() + " is gone.");
            }
        }

        @Override
        public byte[] deletionVector(FileAction file) {
            return HexFormat.of().parseHex(file.deletionVector().content());
        }

        @Override
        public void close() {
            provider.calls.add("close");
        }
    }
}
