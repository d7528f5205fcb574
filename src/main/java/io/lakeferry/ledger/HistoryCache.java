package io.lakeferry.ledger;

import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * One table id's share of {@code lakeferry_history}. It only moves forward, so that a process which shares the ledger
 * can make it newer than another expects, but never older.
 */
public final class HistoryCache {
    /** The last batch that the cache holds. */
    public record Position(long batch, String batchId) {}

    private static final int ADDRESSES_AT_ONCE = 500;

    private final Ledger ledger;
    private final String tableId;

    HistoryCache(Ledger ledger, String tableId) {
        this.ledger = ledger;
        this.tableId = tableId;
    }

    public Optional<Position> position() {
        return ledger.read(this::position);
    }

    /** Takes in one batch, unless the cache is past it. */
    public void advance(Position batch, List<LoadedFile> loaded, List<String> forgotten) {
        ledger.write(handle -> {
            if (position(handle).filter(now -> now.batch() >= batch.batch()).isPresent()) {
                return;
            }
            forget(handle, forgotten);
            add(handle, loaded);
            handle.execute(
                    "INSERT INTO history_position VALUES (?, ?, ?) ON CONFLICT (table_id)"
                            + " DO UPDATE SET batch = excluded.batch, batch_id = excluded.batch_id",
                    tableId,
                    batch.batch(),
                    batch.batchId());
        });
    }

    private void forget(Handle handle, List<String> addresses) {
        for (String table : List.of("loaded_file", "loaded_version")) {
            PreparedBatch deletes = handle.prepareBatch("DELETE FROM " + table + " WHERE table_id = ? AND address = ?");
            addresses.forEach(address -> deletes.add(tableId, address));
            deletes.execute();
        }
    }

    private void add(Handle handle, List<LoadedFile> loaded) {
        PreparedBatch files = handle.prepareBatch("""
                INSERT INTO loaded_file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (table_id, address) DO UPDATE SET load_id = excluded.load_id, action = excluded.action,
                    batch_id = excluded.batch_id, stamp = excluded.stamp, size = excluded.size, sha256 = excluded.sha256,
                    head = excluded.head, records = excluded.records, rows_hash = excluded.rows_hash
                """);
        PreparedBatch versions =
                handle.prepareBatch("INSERT INTO loaded_version VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING");
        for (LoadedFile file : loaded) {
            files.add(
                    tableId,
                    file.address(),
                    file.loadId(),
                    file.action(),
                    file.batchId(),
                    file.stamp(),
                    file.size(),
                    file.sha256(),
                    file.head(),
                    file.records(),
                    file.rowsHash());
            versions.add(
                    tableId, file.address(), file.size(), file.sha256(), file.head(), file.records(), file.rowsHash());
        }
        files.execute();
        versions.execute();
    }

    /**
     * Each loaded address's stamp. Every poll asks, so the answer is kept until the next batch. A stamp that another process has renewed since costs one more look at its file.
     */
    public Map<String, String> stamps() {
        Optional<Position> now = position();
        Stamps kept = Optional.ofNullable(ledger.keptStamps.get(tableId))
                .map(SoftReference::get)
                .filter(stamps -> stamps.position().equals(now))
                .orElse(null);
        if (kept == null) {
            kept = new Stamps(now, Collections.unmodifiableMap(readStamps()));
            ledger.keptStamps.put(tableId, new SoftReference<>(kept));
        }
        return kept.byAddress();
    }

    record Stamps(Optional<Position> position, Map<String, String> byAddress) {}

    private Map<String, String> readStamps() {
        return ledger.read(handle -> handle.select("SELECT address, stamp FROM loaded_file WHERE table_id = ?", tableId)
                .reduceResultSet(new HashMap<String, String>(), (stamps, row, context) -> {
                    stamps.put(row.getString(1), row.getString(2));
                    return stamps;
                }));
    }

    public List<LoadedFile> files() {
        return select("ORDER BY address");
    }

    /** By address, for those that are loaded. */
    public Map<String, LoadedFile> files(Collection<String> addresses) {
        String[] all = addresses.toArray(String[]::new);
        Map<String, LoadedFile> found = new HashMap<>();
        for (int from = 0; from < all.length; from += ADDRESSES_AT_ONCE) {
            String[] some = ArrayUtils.subarray(all, from, from + ADDRESSES_AT_ONCE);
            select("AND address IN (?" + ", ?".repeat(some.length - 1) + ")", some)
                    .forEach(file -> found.put(file.address(), file));
        }
        return found;
    }

    public List<LoadedFile> filesOfOthers(String loadId) {
        return select("AND load_id <> ?", loadId);
    }

    /** A file that another load has brought by one of these actions. */
    public Optional<LoadedFile> fileOfOthers(String loadId, List<String> actions) {
        return select(
                        "AND load_id <> ? AND action IN (?" + ", ?".repeat(actions.size() - 1) + ") LIMIT 1",
                        ArrayUtils.addFirst(actions.toArray(String[]::new), loadId))
                .stream()
                .findFirst();
    }

    public boolean isAllBy(String action) {
        return select("AND action <> ? LIMIT 1", action).isEmpty();
    }

    /** Whether the rows came from a shared table or a query, and not from files. */
    boolean isFromTable() {
        return select("LIMIT 1").stream().anyMatch(loaded -> loaded.address().matches("(?s)(delta-sharing|query):.*"));
    }

    public boolean isEmpty() {
        return select("LIMIT 1").isEmpty();
    }

    public Optional<LoadedFile> file(String address) {
        return select("AND address = ?", address).stream().findFirst();
    }

    /** A version at another address that has brought these rows. */
    public Optional<LoadedVersion> twin(String address, String rowsHash) {
        return selectVersions("rows_hash = ? AND address <> ? LIMIT 1", rowsHash, address).stream()
                .findFirst();
    }

    /** The longest versions that begin with these lines and are shorter than this. */
    public List<LoadedVersion> versions(String head, long shorterThan, int most) {
        return selectVersions("head = ? AND size < ? ORDER BY size DESC LIMIT " + most, head, shorterThan);
    }

    private List<LoadedVersion> selectVersions(String filter, String first, Object second) {
        return ledger.read(handle -> handle.select(
                        "SELECT * FROM loaded_version WHERE table_id = ? AND " + filter, tableId, first, second)
                .map((row, context) -> new LoadedVersion(
                        row.getString("address"),
                        row.getLong("size"),
                        row.getString("sha256"),
                        row.getLong("records"),
                        row.getString("rows_hash")))
                .list());
    }

    /** Notes that the file, under this stamp, brings nothing beyond what was loaded. */
    public void restamp(LoadedFile file, String stamp) {
        ledger.keptStamps.remove(tableId);
        ledger.write(handle -> handle.execute(
                "UPDATE loaded_file SET stamp = ? WHERE table_id = ? AND address = ? AND batch_id = ?",
                stamp,
                tableId,
                file.address(),
                file.batchId()));
    }

    /** Notes that the files, which had these stamps, are no longer at their addresses. */
    public void markTakenAway(Map<String, String> stamps) {
        ledger.keptStamps.remove(tableId);
        ledger.write(handle -> {
            PreparedBatch updates = handle.prepareBatch(
                    "UPDATE loaded_file SET stamp = ? WHERE table_id = ? AND address = ? AND stamp = ?");
            stamps.forEach((address, stamp) -> updates.add(LoadedFile.TAKEN_AWAY, tableId, address, stamp));
            updates.execute();
        });
    }

    /** Starts again from nothing: for when the history itself has gone back. */
    public void clear() {
        ledger.write(handle -> {
            for (String table : List.of("loaded_file", "loaded_version", "history_position")) {
                handle.execute("DELETE FROM " + table + " WHERE table_id = ?", tableId);
            }
        });
    }

    private Optional<Position> position(Handle handle) {
        return handle.select("SELECT batch, batch_id FROM history_position WHERE table_id = ?", tableId)
                .map((row, context) -> new Position(row.getLong(1), row.getString(2)))
                .findOne();
    }

    private List<LoadedFile> select(String rest, String... arguments) {
        return ledger.read(handle -> handle.select("SELECT * FROM loaded_file WHERE table_id = ? " + rest, (Object[])
                        ArrayUtils.addFirst(arguments, tableId))
                .map((row, context) -> LoadedFile.of(row))
                .list());
    }
}
