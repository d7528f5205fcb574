package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;

/**
 * Databricks or the embedded DuckDB. Safe for threads. It connects on first use, repeats what is safe to repeat, and
 * throws {@link WarehouseFailure}.
 */
public interface Warehouse extends AutoCloseable {
    /** Reads a whole result. */
    @FunctionalInterface
    interface ResultReader<T> {
        T read(ResultSet rows) throws SQLException;
    }

    /** What a table shows of a copy whose reply was lost. */
    enum Evidence {
        LANDED,
        /** A commit fits, but another writer's could look the same. */
        LIKELY,
        ABSENT,
        UNCLEAR
    }

    /** Names the warehouse for people and for the ledger. It holds no secret. */
    String description();

    Dialect dialect();

    /** The name with its catalog and schema. */
    TableName resolve(TableName name);

    /** Empty only when the warehouse says that the table is absent, never when the lookup fails. */
    Optional<Table> describe(TableName name);

    /** Only the id that {@link #describe} gives, at less cost. */
    Optional<String> tableId(TableName name);

    /** Creates the schema that holds this table, unless it exists. */
    void createSchema(TableName table);

    /** Creates the table, marked as Lakeferry's own, unless it exists. Only Databricks clusters it. */
    void createTable(TableName name, List<Column> columns, @Nullable Column clusterBy);

    /** Adds and widens what the table needs to take these columns, and gives what that was. Safe to repeat. */
    List<ColumnChange> evolve(TableName name, List<Column> wanted);

    /** The tables of the same schema whose names start with this one's, which holds only letters, digits and _. */
    List<TableName> tablesStartingWith(TableName prefix);

    /** Drops the table, if it exists. */
    void drop(TableName name);

    void transfer(Transfer transfer);

    /** Safe to repeat until the table of changes is dropped. */
    void net(Netting netting);

    default boolean hasRows(TableName name, String condition) {
        return query("SELECT 1 FROM " + dialect().name(name) + " WHERE " + condition + " LIMIT 1", ResultSet::next);
    }

    /** The first column of a query that is safe to repeat. */
    default List<String> texts(String sql) {
        return query(sql, Statements.eachRow(row -> row.getString(1)));
    }

    default long count(TableName name) {
        return query("SELECT count(*) FROM " + dialect().name(name), rows -> rows.next() ? rows.getLong(1) : 0);
    }

    /** The quoted parts of the statement, for the headers of the copy route. */
    Map<String, Object> routeHeaders(Copy copy);

    /**
     * Copies the parts in one commit, through the route. Safe to repeat: a part is never loaded twice.
     *
     * @param route runs the statement for these headers on {@link #dataSource()}, and gives the rows it reported
     * @return the rows loaded by the last attempt, which is 0 if an earlier one had loaded them
     */
    long copy(Copy copy, ToLongFunction<Map<String, Object>> route);

    /** A mark to take before a copy, from which {@link #evidence} looks. */
    long version(Table table);

    Evidence evidence(Copy copy, long versionBefore);

    /** Runs a statement that is safe to repeat. The reader may be called again after a fault. */
    <T> T query(String sql, ResultReader<T> reader);

    /** Runs any statement, once. Empty when it has no result. */
    <T> Optional<T> execute(String sql, ResultReader<T> reader);

    /** Lends a session, once, for a user's query. */
    <T> T withConnection(ConnectionCallback<T> work);

    /** The connections of the copy route. */
    DataSource dataSource();

    @Override
    void close();
}
