package io.lakeferry.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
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
            PreparedBatch deletes = handle.prepareBatch("DELETE FROM loaded_file WHERE table_id = ? AND address = ?");
            forgotten.forEach(address -> deletes.add(tableId, address));
            loaded.forEach(file -> deletes.add(tableId, file.address()));
            deletes.execute();
            PreparedBatch inserts = handle.prepareBatch("INSERT INTO loaded_file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
            for (LoadedFile file : loaded) {
                inserts.add(
                        tableId,
                        file.address(),
                        file.loadId(),
                        file.batchId(),
                        file.stamp(),
                        file.size(),
                        file.sha256(),
                        file.records(),
                        file.rowsHash());
            }
            inserts.execute();
            handle.execute(
                    "INSERT INTO history_position VALUES (?, ?, ?) ON CONFLICT (table_id)"
                            + " DO UPDATE SET batch = excluded.batch, batch_id = excluded.batch_id",
                    tableId,
                    batch.batch(),
                    batch.batchId());
        });
    }

    /** Each loaded address's stamp. */
    public Map<String, String> stamps() {
        return ledger.read(handle -> handle.select("SELECT address, stamp FROM loaded_file WHERE table_id = ?", tableId)
                .reduceResultSet(new HashMap<String, String>(), (stamps, row, context) -> {
                    stamps.put(row.getString(1), row.getString(2));
                    return stamps;
                }));
    }

    public List<LoadedFile> files() {
        return select("ORDER BY address");
    }

    public boolean isEmpty() {
        return select("LIMIT 1").isEmpty();
    }

    public Optional<LoadedFile> file(String address) {
        return select("AND address = ?", address).stream().findFirst();
    }

    /** A file at another address that brought these rows. */
    public Optional<LoadedFile> twin(String address, String rowsHash) {
        return select("AND rows_hash = ? AND address <> ? LIMIT 1", rowsHash, address).stream()
                .findFirst();
    }

    /** Notes that the file, under this stamp, brings nothing beyond what was loaded. */
    public void restamp(LoadedFile file, String stamp) {
        ledger.write(handle -> handle.execute(
                "UPDATE loaded_file SET stamp = ? WHERE table_id = ? AND address = ? AND batch_id = ?",
                stamp,
                tableId,
                file.address(),
                file.batchId()));
    }

    /** Starts again from nothing: for when the history itself has gone back. */
    public void clear() {
        ledger.write(handle -> {
            handle.execute("DELETE FROM loaded_file WHERE table_id = ?", tableId);
            handle.execute("DELETE FROM history_position WHERE table_id = ?", tableId);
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
                .map((row, context) -> loadedFile(row))
                .list());
    }

    private static LoadedFile loadedFile(ResultSet row) throws SQLException {
        return new LoadedFile(
                row.getString("address"),
                row.getString("load_id"),
                row.getString("batch_id"),
                row.getString("stamp"),
                row.getLong("size"),
                row.getString("sha256"),
                row.getLong("records"),
                row.getString("rows_hash"));
    }
}
