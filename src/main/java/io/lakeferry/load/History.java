package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.FileLog;
import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.CopyRoute;
import io.lakeferry.warehouse.Dialect;
import io.lakeferry.warehouse.Warehouse;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's rows in {@code lakeferry_history}: the truth about what is loaded, and the only feed of the ledger. */
final class History {
    static final String TABLE = "lakeferry_history";

    /** The address in the row of a batch that has no file. */
    static final String NO_FILE = "";

    private static final Column OUTCOME = new Column("outcome", ColumnType.STRING);
    private static final Column RECORDED_AT = new Column("recorded_at", ColumnType.TIMESTAMP);

    enum Outcome {
        LOADED,
        ABANDONED,
        SKIPPED,
        FORGOTTEN;

        String stored() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The ledger knows batches that history lacks. */
    static final class WentBack extends Failure {
        private static final long serialVersionUID = 1;

        private final transient Position at;

        WentBack(Position at, String message) {
            super(message);
            this.at = at;
        }

        Position at() {
            return at;
        }
    }

    private final LoadServices services;
    private final Warehouse warehouse;
    private final TableName target;
    private final TargetLedger ledger;

    History(LoadServices services, TableName target) {
        this.services = services;
        this.warehouse = services.warehouse();
        this.target = target;
        this.ledger = services.ledger().target(warehouse.description(), target.toString());
    }

    TargetLedger ledger() {
        return ledger;
    }

    /** One of Lakeferry's own tables, in the target's work schema. */
    TableName workTable(String name) {
        return warehouse.resolve(services.warehouseSettings().workTable(target, name));
    }

    /** Reads the table's columns and id, and brings the ledger up to date with its history. */
    Position catchUp() {
        TableName name = warehouse.resolve(target);
        Table table = warehouse.describe(name).orElse(null);
        Position found =
                new Position(name, table, warehouse.tableId(workTable(TABLE)).orElse(null), 0, false);
        Position at = advance(found);
        if (!Objects.equals(ledger.state().tableId(), at.tableId())) {
            requireNoBatchUnderAnotherName(at);
        }
        ledger.identify(name.toString(), at.tableId());
        return at;
    }

    /** Manifests go by the table's name, so a rename would hide a batch that may have landed. */
    private void requireNoBatchUnderAnotherName(Position at) {
        if (at.table() == null || at.historyId() == null) {
            return;
        }
        String tableId = at.table().id();
        for (String name : services.stage().list("")) {
            if (BlobNames.isManifest(at.next(), name)
                    && !name.startsWith(at.blobs().prefix())) {
                services.stage()
                        .read(name)
                        // Another table's manifest must not stop this one, even if it is damaged.
                        .filter(stored -> new String(stored, StandardCharsets.UTF_8).contains(tableId))
                        .map(stored -> ManifestFormat.read(name, stored))
                        .filter(other -> other.tableId().equals(tableId))
                        .ifPresent(other -> {
                            throw new Failure("A batch for " + at.name() + " is still staged under its old name, "
                                    + other.table()
                                    + ". Give the table that name back, run its load once, and rename it again.");
                        });
            }
        }
    }

    /** Reads only what history has gained. */
    Position advance(Position at) {
        String tableId = at.tableId();
        if (tableId == null) {
            return at.historyId() == null ? at : endByName(at);
        }
        HistoryCache cache = services.ledger().history(tableId);
        HistoryCache.Position cached = cache.position().orElse(null);
        if (at.historyId() == null) {
            // The ledger can only be ahead if another process has just created the history table.
            Optional<String> created = cached == null ? Optional.empty() : warehouse.tableId(workTable(TABLE));
            if (cached != null && created.isEmpty()) {
                throw wentBack(at);
            }
            return created.map(id -> advance(new Position(at.name(), at.table(), id, 0, false)))
                    .orElse(at);
        }
        Dialect sql = warehouse.dialect();
        long from = cached == null ? 0 : cached.batch();
        // By id as well as name, so that a renamed table keeps its history.
        String query = "SELECT * FROM " + sql.name(workTable(TABLE))
                + " WHERE (table_name = " + sql.literal(at.name().toString()) + " OR table_id = " + sql.literal(tableId)
                + ") AND (batch > " + from + " OR batch = " + from + " AND ordinal = 1) ORDER BY batch, ordinal";
        return warehouse.query(query, rows -> readInto(cache, cached, at, rows));
    }

    private Position endByName(Position at) {
        Dialect sql = warehouse.dialect();
        return warehouse.query(
                "SELECT batch, action FROM " + sql.name(workTable(TABLE)) + " WHERE table_name = "
                        + sql.literal(at.name().toString()) + " ORDER BY batch DESC LIMIT 1",
                rows -> rows.next() ? at.endingAt(rows.getLong(1), Action.of(rows.getString(2))) : at);
    }

    private Position readInto(HistoryCache cache, HistoryCache.@Nullable Position cached, Position at, ResultSet rows)
            throws SQLException {
        boolean confirmed = cached == null;
        Position end = at;
        RecordedBatch current = null;
        HistoryFiles files = new HistoryFiles(new FileLog(services.ledger()));
        while (rows.next()) {
            ManifestFormat.requireReadable(rows.getLong("format_version"), "rows of " + workTable(TABLE));
            HistoryCache.Position batch = new HistoryCache.Position(rows.getLong("batch"), rows.getString("batch_id"));
            Action action = Action.of(rows.getString("action"));
            end = at.endingAt(batch.batch(), action);
            if (cached != null && batch.batch() == cached.batch()) {
                confirmed |= batch.equals(cached);
                continue;
            } else if (!confirmed) {
                break;
            } else if (current == null || batch.batch() != current.position().batch()) {
                if (current != null) {
                    files.write();
                    current.addTo(cache);
                }
                current = new RecordedBatch(batch, action);
            }
            // Rows of a dropped table of this name count for the numbering alone.
            if (rows.getString("table_id").equals(at.tableId())) {
                current.read(rows);
                files.read(rows);
            }
        }
        if (!confirmed) {
            throw wentBack(at);
        } else if (current != null) {
            files.write();
            current.addTo(cache);
        }
        return end;
    }

    private Failure wentBack(Position at) {
        return new WentBack(
                at,
                workTable(TABLE) + " no longer holds batches that were loaded into " + at.name()
                        + ", so files could load twice. If warehouse.workSchema has changed, change it back; if the history"
                        + " was dropped or restored, bring it back. To load the files again all the same, use the reset"
                        + " command.");
    }

    /** The position with a history table, which is created if need be. */
    Position ensureTable(Position at, boolean createSchema) {
        if (at.historyId() != null) {
            return at;
        }
        List<Column> columns = Stream.concat(ManifestFormat.FIELDS.stream(), Stream.of(OUTCOME, RECORDED_AT))
                .toList();
        TableName name = workTable(TABLE);
        Tables.create(warehouse, name, columns, null, createSchema);
        // The batch stays as it was read: the check after sealing notices whoever has got ahead since.
        return new Position(at.name(), at.table(), warehouse.tableId(name).orElseThrow(), at.batch(), false);
    }

    /** Copies the manifest into history. COPY loads a path once, so a batch has one outcome, whoever records it. */
    void record(Position at, Manifest manifest, Outcome outcome, String tableId) {
        List<Copy.Fill> fills = new ArrayList<>();
        for (Column column : ManifestFormat.FIELDS) {
            boolean isId = column.name().equals("table_id");
            fills.add(new Copy.Fill(column, isId ? new Copy.Constant(tableId) : new Copy.Field(fills.size())));
        }
        fills.add(new Copy.Fill(OUTCOME, new Copy.Constant(outcome.stored())));
        fills.add(new Copy.Fill(RECORDED_AT, new Copy.Now()));
        Function<String, Copy> copyOf = blob -> new Copy(
                workTable(TABLE),
                manifest.id(),
                List.of(blob),
                new Copy.Staged(ManifestFormat.FIELDS.size() + 1),
                fills,
                manifest.draft().files().size());
        CopyRoute route = services.copyRoute();
        if (route.run(copyOf.apply(at.blobs().manifest(manifest.batch()))) == 0
                && advance(at).batch() == at.batch()) {
            // COPY still remembers this name from a batch that someone has since deleted from history.
            String unused = at.blobs().newPart(manifest.batch(), ".csv");
            services.stage().createIfAbsent(unused, ManifestFormat.write(manifest));
            route.run(copyOf.apply(unused));
        }
    }

    /** Whether any load has ever recorded files for this very table. */
    boolean knowsTable(Position at) {
        String tableId = Objects.requireNonNull(at.tableId());
        return !services.ledger().history(tableId).isEmpty()
                || !addresses(at, "outcome <> '" + Outcome.ABANDONED.stored() + "' LIMIT 1")
                        .isEmpty();
    }

    /** Those of the addresses that any batch of this table has named, whatever became of it. */
    Set<String> seenOf(Position at, List<String> candidates) {
        return addresses(at, "address IN (" + warehouse.dialect().literals(candidates) + ")");
    }

    private Set<String> addresses(Position at, String filter) {
        String tableId = at.tableId();
        if (tableId == null || at.historyId() == null) {
            return Set.of();
        }
        Dialect sql = warehouse.dialect();
        return new HashSet<>(warehouse.texts("SELECT address FROM " + sql.name(workTable(TABLE)) + " WHERE table_id = "
                + sql.literal(tableId) + " AND " + filter));
    }

    /** The tables that this load has filled from any of these addresses. */
    Set<TableName> tablesFilledBy(String loadId, Predicate<String> addresses) {
        if (warehouse.tableId(workTable(TABLE)).isEmpty()) {
            return Set.of();
        }
        Dialect sql = warehouse.dialect();
        return warehouse.query(
                "SELECT DISTINCT table_name, address FROM " + sql.name(workTable(TABLE)) + " WHERE load_id = "
                        + sql.literal(loadId),
                rows -> {
                    Set<TableName> tables = new HashSet<>();
                    while (rows.next()) {
                        if (addresses.test(rows.getString(2))) {
                            tables.add(TableName.parse(rows.getString(1)));
                        }
                    }
                    return tables;
                });
    }

    /** Whether the ledger shows this batch's files as loaded by it. */
    boolean showsLoaded(Position at, Manifest manifest) {
        return Optional.ofNullable(at.tableId())
                .flatMap(id -> services.ledger()
                        .history(id)
                        .file(manifest.draft().files().get(0).address()))
                .filter(file -> file.batchId().equals(manifest.id()))
                .isPresent();
    }
}
