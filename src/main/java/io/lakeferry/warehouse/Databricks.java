package io.lakeferry.warehouse;

import static io.lakeferry.warehouse.Statements.eachRow;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.stage.Stage;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.support.JdbcUtils;

/** A Databricks SQL warehouse or cluster. */
public final class Databricks implements Warehouse {
    private static final Pattern OUTPUT_ROWS = Pattern.compile("numOutputRows\\W+(\\d+)");

    private final DatabricksDialect dialect = new DatabricksDialect();
    private final DeltaStatements delta = new DeltaStatements(dialect);
    private final DatabricksTables tables = new DatabricksTables(this, dialect);
    private final String description;
    private final Stage stage;
    private final Retries retries;
    private final DatabricksConnections connections;
    private final DataSource dataSource;
    private volatile @Nullable TableName defaults;

    public Databricks(WarehouseSettings settings, Stage stage, StopSignal stop, boolean dryRun) {
        DatabricksUrl url =
                DatabricksUrl.parse(Objects.requireNonNull(settings.url)).completed(settings);
        this.description = url.description();
        this.stage = stage;
        this.retries = new Retries(settings.patience, stop);
        this.connections = new DatabricksConnections(url, dialect, stage, dryRun);
        this.dataSource = new RouteDataSource(connections, dryRun);
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public TableName resolve(TableName name) {
        if (name.catalog() != null) {
            return name;
        }
        TableName known = defaults;
        if (known == null) {
            known = query(
                            "SELECT current_catalog(), current_schema()",
                            eachRow(row -> TableName.parse(row.getString(1) + "." + row.getString(2) + ".t")))
                    .get(0);
            defaults = known;
        }
        return name.within(known.catalog(), known.schema());
    }

    @Override
    public Optional<String> tableId(TableName name) {
        return tables.id(name);
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return tables.describe(name);
    }

    @Override
    public void createSchema(TableName table) {
        update(dialect.createSchema(table));
    }

    @Override
    public void createTable(TableName name, List<Column> columns, @Nullable Column clusterBy) {
        update(delta.createTable(name, columns, clusterBy));
    }

    @Override
    public List<ColumnChange> evolve(TableName name, List<Column> wanted) {
        Set<ColumnChange> made = new LinkedHashSet<>();
        // ADD COLUMNS fails the second time, so each attempt looks at the table again.
        retries.run(() -> {
            List<ColumnChange> changes = ColumnChange.toTake(new Table(name, "", tables.columns(name)), wanted);
            made.addAll(changes);
            delta.alter(name, changes).forEach(sql -> send(connect(), sql, rows -> true));
            return true;
        });
        return List.copyOf(made);
    }

    @Override
    public List<TableName> tablesStartingWith(TableName prefix) {
        return query(
                "SHOW TABLES IN " + dialect.schemaOf(prefix) + " LIKE " + dialect.literal(prefix.table() + "*"),
                eachRow(row -> prefix.sibling(row.getString("tableName"))));
    }

    @Override
    public void drop(TableName name) {
        update("DROP TABLE IF EXISTS " + dialect.name(name));
    }

    @Override
    public void net(Netting netting) {
        update(netting.statement(dialect));
    }

    @Override
    public void transfer(Transfer transfer) {
        dialect.statements(transfer).forEach(this::update);
    }

    @Override
    public Map<String, Object> routeHeaders(Copy copy) {
        boolean inPlace = copy.format() instanceof Copy.AsGiven given && given.inPlace();
        return dialect.routeHeaders(copy, inPlace ? stage.containerLocation() : stage.location());
    }

    @Override
    public long copy(Copy copy, ToLongFunction<Map<String, Object>> route) {
        return retries.run(() -> route.applyAsLong(routeHeaders(copy)));
    }

    @Override
    public long version(Table table) {
        if (table.lineage().contains(Lineage.BATCH_ID)) {
            return 0;
        }
        return query(
                        "DESCRIBE HISTORY " + dialect.name(table.name()) + " LIMIT 1",
                        eachRow(row -> row.getLong("version")))
                .get(0);
    }

    @Override
    public Evidence evidence(Copy copy, long versionBefore) {
        return copy.fillsBatchId() ? evidenceInRows(copy) : evidenceInHistory(copy, versionBefore);
    }

    private Evidence evidenceInRows(Copy copy) {
        long found = query(
                        "SELECT count(*) FROM " + dialect.name(copy.table()) + " WHERE "
                                + Lineage.BATCH_ID.column().name() + " = " + dialect.literal(copy.batchId()),
                        eachRow(row -> row.getLong(1)))
                .get(0);
        if (found == 0) {
            return Evidence.ABSENT;
        }
        return found == copy.rows() || copy.rows() == Copy.UNCOUNTED ? Evidence.LANDED : Evidence.UNCLEAR;
    }

    private Evidence evidenceInHistory(Copy copy, long versionBefore) {
        return query("DESCRIBE HISTORY " + dialect.name(copy.table()), commits -> {
            long oldest = Long.MAX_VALUE;
            boolean copied = false;
            while (commits.next()) {
                long version = commits.getLong("version");
                oldest = Math.min(oldest, version);
                if (version > versionBefore && "COPY INTO".equals(commits.getString("operation"))) {
                    Matcher count = OUTPUT_ROWS.matcher(String.valueOf(commits.getString("operationMetrics")));
                    if (count.find() && Long.parseLong(count.group(1)) == copy.rows()) {
                        return Evidence.LIKELY;
                    }
                    copied = true;
                }
            }
            // Old commits expire, and ours could have been among them.
            return copied || oldest > versionBefore + 1 ? Evidence.UNCLEAR : Evidence.ABSENT;
        });
    }

    @Override
    public <T> T query(String sql, ResultReader<T> reader) {
        return retries.run(() -> send(connect(), sql, reader)).orElseThrow();
    }

    @Override
    public <T> Optional<T> execute(String sql, ResultReader<T> reader) {
        return send(retries.run(this::connect), sql, reader);
    }

    @Override
    public <T> T withConnection(ConnectionCallback<T> work) {
        try (Connection connection = retries.run(this::connect)) {
            return Objects.requireNonNull(work.doInConnection(connection));
        } catch (SQLException thrown) {
            throw connections.failure(thrown, "");
        }
    }

    /** Leaves a session in the pool, if the first try gives one. */
    public void openSession() {
        JdbcUtils.closeConnection(connect());
    }

    private void update(String sql) {
        retries.run(() -> send(connect(), sql, rows -> true));
    }

    private Connection connect() {
        try {
            return connections.connect();
        } catch (SQLException thrown) {
            throw connections.failure(thrown, "");
        }
    }

    private <T> Optional<T> send(Connection lent, String sql, ResultReader<T> reader) {
        try (Connection connection = lent) {
            return Statements.execute(connection, sql, reader);
        } catch (SQLException thrown) {
            throw connections.failure(thrown, sql);
        }
    }

    @Override
    public DataSource dataSource() {
        return dataSource;
    }

    @Override
    public void close() {
        connections.close();
    }
}
