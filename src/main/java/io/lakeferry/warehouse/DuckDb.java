package io.lakeferry.warehouse;

import static io.lakeferry.warehouse.Statements.eachRow;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.read.value.Evidence;
import io.lakeferry.stage.Stage;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.DuckDbWords;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Warehouse.ResultReader;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;

/** The embedded warehouse: one DuckDB file that behaves as Databricks does where the guarantees need it. */
public final class DuckDb implements Warehouse {
    private static final String CATALOG = "warehouse";

    /** COPY INTO remembers the paths that it loaded; here that memory is a table. */
    static final TableName COPIED_PARTS = new TableName(CATALOG, "lakeferry", "copied_parts");

    /** Someone who looks at a small table expects its rows as the files had them. */
    private static final long MOST_ROWS_IN_ORDER = 100_000;

    private final DuckDbDialect dialect = new DuckDbDialect();
    private final Path path;
    private final Stage stage;
    private final DuckDbFile file;
    private final DuckDbIds ids;
    private final DataSource dataSource;

    public DuckDb(Path home, WarehouseSettings settings, Stage stage, StopSignal stop, boolean dryRun) {
        this.path = home.resolve(CATALOG + ".duckdb");
        this.stage = stage;
        this.file = new DuckDbFile(path, settings.patience, stop, dryRun);
        this.ids = new DuckDbIds(this, dialect, dryRun);
        this.dataSource = new RouteDataSource(file, dryRun);
    }

    /** Unpacks and links DuckDB's native library, which takes about as long as starting Camel. */
    public static void loadLibrary() {
        try {
            Class.forName("org.duckdb.DuckDBNative");
        } catch (ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public String description() {
        return "DuckDB " + path;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    /** One file is one catalog, so another catalog's name becomes part of the schema's. */
    @Override
    public TableName resolve(TableName name) {
        return name.catalog() == null || name.catalog().equals(CATALOG)
                ? name.within(CATALOG, "main")
                : new TableName(CATALOG, name.catalog() + "_" + name.schema(), name.table());
    }

    @Override
    public Optional<String> tableId(TableName name) {
        return file.use(connection -> ids.of(name));
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return file.use(
                connection -> ids.of(name).map(id -> new Table(name, id, columns(name), ids.isMarkedAsCreated(name))));
    }

    private List<Column> columns(TableName name) {
        return query(
                "SELECT column_name, data_type, is_nullable FROM duckdb_columns() WHERE " + ids.filter(name)
                        + " ORDER BY column_index",
                eachRow(row ->
                        new Column(row.getString(1), DuckDbWords.parseType(row.getString(2)), row.getBoolean(3))));
    }

    @Override
    public void createSchema(TableName table) {
        update(dialect.createSchema(table));
    }

    @Override
    public void createTable(TableName name, List<Column> columns, @Nullable Column clusterBy) {
        file.inTransaction(connection -> {
            if (ids.comment(name).isEmpty()) {
                update(dialect.createTable(name, columns));
                ids.markAsCreated(name);
            }
            return true;
        });
    }

    @Override
    public List<ColumnChange> evolve(TableName name, List<Column> wanted) {
        return file.inTransaction(connection -> {
            List<ColumnChange> changes = ColumnChange.toTake(new Table(name, requireId(name), columns(name)), wanted);
            changes.forEach(change -> update(dialect.alter(name, change)));
            return changes;
        });
    }

    @Override
    public List<TableName> tablesStartingWith(TableName prefix) {
        return query(
                "SELECT table_name FROM duckdb_tables() WHERE " + ids.schemaFilter(prefix)
                        + " AND starts_with(table_name, " + dialect.literal(prefix.table()) + ")",
                eachRow(row -> prefix.sibling(row.getString(1))));
    }

    @Override
    public void drop(TableName name) {
        file.inTransaction(connection -> {
            update("DROP TABLE IF EXISTS " + dialect.name(name));
            if (ids.comment(COPIED_PARTS).isPresent()) {
                update("DELETE FROM " + dialect.name(COPIED_PARTS) + " WHERE table_name = "
                        + dialect.literal(name.toString()));
            }
            return true;
        });
    }

    @Override
    public void net(Netting netting) {
        file.frugally(0, () -> update(netting.statement(dialect)));
    }

    @Override
    public void transfer(Transfer transfer) {
        requireId(transfer.scratch());
        long rows = count(transfer.scratch());
        file.frugally(
                rows,
                () -> file.inTransaction(connection -> {
                    // Another process may have dropped it since it was counted.
                    requireId(transfer.scratch());
                    List<String> statements = transfer.rule() instanceof Transfer.Merge merge
                                    && rows > MOST_ROWS_IN_ORDER
                                    && allowsSteps(transfer)
                            ? new MergeStatement(dialect, transfer, merge).inSteps()
                            : dialect.statements(transfer);
                    statements.forEach(this::update);
                    return true;
                }));
    }

    /** Another owner's table may have keys or generated columns, under which a new row is not an updated one. */
    private boolean allowsSteps(Transfer transfer) {
        return describe(transfer.table()).filter(Table::isOwn).isPresent()
                && columns(transfer.scratch()).stream()
                        .noneMatch(column -> column.name().equalsIgnoreCase("rowid"));
    }

    @Override
    public Map<String, Object> routeHeaders(Copy copy) {
        return dialect.routeHeaders(copy, stage.location());
    }

    @Override
    public long copy(Copy copy, ToLongFunction<Map<String, Object>> route) {
        return copy.rows() > MOST_ROWS_IN_ORDER ? file.inAnyOrder(() -> insert(copy, route)) : insert(copy, route);
    }

    private long insert(Copy copy, ToLongFunction<Map<String, Object>> route) {
        return file.inTransaction(connection -> {
            if (wasCopied(copy)) {
                return 0L;
            }
            requireParts(copy);
            matchColumns(copy);
            long rows = route.applyAsLong(routeHeaders(copy));
            if (rows != copy.rows() && copy.rows() != Copy.UNCOUNTED) {
                // DuckDB takes a part that is cut off for a shorter one.
                throw new WarehouseFailure(
                        Kind.PART_UNREADABLE,
                        "DuckDB read " + rows + " rows where " + copy.rows() + " were staged.",
                        null);
            }
            recordParts(copy);
            return rows;
        });
    }

    private boolean wasCopied(Copy copy) {
        // A batch's parts are only ever copied together, so the first stands for all.
        return ids.comment(COPIED_PARTS).isPresent()
                && query(
                        "SELECT 1 FROM " + dialect.name(COPIED_PARTS) + " WHERE table_id = "
                                + dialect.literal(requireId(copy.table())) + " AND part = "
                                + dialect.literal(copy.parts().get(0)),
                        rows -> rows.next());
    }

    private void recordParts(Copy copy) {
        update(dialect.createSchema(COPIED_PARTS));
        update(dialect.createTable(
                COPIED_PARTS,
                List.of(
                        new Column("table_name", ColumnType.STRING),
                        new Column("table_id", ColumnType.STRING),
                        new Column("part", ColumnType.STRING),
                        new Column("copied_at", ColumnType.TIMESTAMP))));
        update("INSERT INTO " + dialect.name(COPIED_PARTS) + " SELECT "
                + dialect.literals(List.of(copy.table().toString(), requireId(copy.table())))
                + ", unnest([" + dialect.literals(copy.parts()) + "]), now()");
    }

    private String requireId(TableName name) {
        return ids.of(name)
                .orElseThrow(() -> new WarehouseFailure(Kind.MISSING_TABLE, "DuckDB has no table " + name + ".", null));
    }

    private void requireParts(Copy copy) {
        for (String part : copy.parts()) {
            if (Files.notExists(Path.of(stage.location(), part))) {
                throw new WarehouseFailure(Kind.PART_UNREADABLE, "The staged file " + part + " is gone.", null);
            }
        }
    }

    /** INSERT would cast, and round in doing so. COPY INTO refuses another type, and adds columns on request. */
    private void matchColumns(Copy copy) {
        List<Column> existing = columns(copy.table());
        List<Column> brought = copy.fills().stream().map(Copy.Fill::column).toList();
        boolean addMissing = false;
        if (copy.format() instanceof Copy.AsGiven given) {
            addMissing = Boolean.parseBoolean(given.copyOptions().get("mergeSchema"));
            brought = query(
                    "DESCRIBE " + dialect.select(copy, stage.location()),
                    eachRow(row -> new Column(row.getString(1), DuckDbWords.parseType(row.getString(2)))));
        }
        for (Column column : brought) {
            Optional<Column> match = existing.stream()
                    .filter(candidate -> candidate.name().equalsIgnoreCase(column.name()))
                    .findFirst();
            if (match.isEmpty() && addMissing) {
                update(dialect.alter(copy.table(), new ColumnChange(column, null)));
            } else if (match.isPresent() && !match.get().type().equals(column.type())) {
                throw new WarehouseFailure(
                        Kind.ROWS_REFUSED,
                        "Column " + column.name() + " reads as " + column.type() + ", but the table has "
                                + match.get().type() + ".",
                        null);
            }
        }
    }

    @Override
    public long version(Table table) {
        return 0;
    }

    @Override
    public Evidence evidence(Copy copy, long versionBefore) {
        return file.use(connection -> wasCopied(copy)) ? Evidence.LANDED : Evidence.ABSENT;
    }

    @Override
    public <T> T query(String sql, ResultReader<T> reader) {
        return execute(sql, reader).orElseThrow();
    }

    @Override
    public <T> Optional<T> execute(String sql, ResultReader<T> reader) {
        try {
            return file.use(connection -> Statements.execute(connection, sql, reader));
        } catch (WarehouseFailure failure) {
            throw String.valueOf(failure.getMessage()).endsWith("Invalid result set")
                    ? withReason(sql, failure)
                    : failure;
        }
    }

    /** The driver loses an error that comes before a stream's first rows. It shows when the query gives no result. */
    private WarehouseFailure withReason(String sql, WarehouseFailure lost) {
        String probe = "CREATE OR REPLACE TEMP TABLE lakeferry_probe AS SELECT max(hash(q)) FROM query("
                + dialect.literal(sql) + ") AS q";
        try {
            file.use(connection -> Statements.execute(connection, probe, rows -> true));
            return lost;
        } catch (WarehouseFailure found) {
            return String.valueOf(found.getMessage()).contains("single SELECT") ? lost : found;
        }
    }

    @Override
    public <T> T withConnection(ConnectionCallback<T> work) {
        return file.use(connection -> Objects.requireNonNull(work.doInConnection(connection)));
    }

    private void update(String sql) {
        execute(sql, rows -> true);
    }

    @Override
    public DataSource dataSource() {
        return dataSource;
    }

    @Override
    public void close() {
        file.close();
    }
}
