package io.lakeferry.warehouse;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** The database file. Only one process can have it open, so it is closed soon after each piece of work. */
final class DuckDbFile implements RouteDataSource.Backend {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbFile.class);
    private static final Pattern IN_USE = Pattern.compile("Could not set lock|used by another process");
    private static final Duration POLL = Duration.ofMillis(20);
    private static final int POLLS_BEFORE_SAYING_SO = 150;

    /** Opening takes longer than most statements, and those of a batch follow one another closely. */
    private static final long LINGER_MILLIS = 150;

    private static final Duration LONGEST_TURN = Duration.ofSeconds(2);

    private static final long FRUGAL_BYTES = 1L << 30;

    /** What DuckDB notes of a deleted row cannot spill. */
    private static final long BYTES_PER_CHANGED_ROW = 32;

    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final Path file;
    private final Duration patience;
    private final StopSignal stop;
    private final boolean readOnly;
    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable Connection open;
    private long uses;
    private long openedAt;

    DuckDbFile(Path file, Duration patience, StopSignal stop, boolean readOnly) {
        this.file = file;
        this.patience = patience;
        this.stop = stop;
        this.readOnly = readOnly;
    }

    /** Runs the work with the file open. Calls within it share the connection. */
    <T> T use(Work<T> work) {
        lock.lock();
        boolean sound = false;
        try {
            if (open == null) {
                open = openWhenFree();
                openedAt = System.nanoTime();
                Statements.execute(open, "SET TimeZone = 'UTC'", rows -> true);
            }
            T result = work.run(open);
            sound = true;
            return result;
        } catch (SQLException thrown) {
            throw failure(thrown, "");
        } finally {
            if (lock.getHoldCount() == 1) {
                release(sound);
            }
            lock.unlock();
        }
    }

    private void release(boolean sound) {
        long use = ++uses;
        if (!sound) {
            // Closing rolls back whatever the failure has left half done.
            close();
        } else if (System.nanoTime() - openedAt > LONGEST_TURN.toNanos()) {
            // A process that never rests must still let others in.
            close();
            LockSupport.parkNanos(POLL.multipliedBy(2).toNanos());
        } else {
            CompletableFuture.delayedExecutor(LINGER_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> closeUnless(() -> uses != use));
        }
    }

    void close() {
        closeUnless(() -> false);
    }

    private void closeUnless(BooleanSupplier usedSince) {
        lock.lock();
        try {
            if (!usedSince.getAsBoolean()) {
                JdbcUtils.closeConnection(open);
                open = null;
            }
        } finally {
            lock.unlock();
        }
    }

    /** All of the work is committed, or none. */
    <T> T inTransaction(Work<T> work) {
        return use(connection -> {
            connection.setAutoCommit(false);
            T result = work.run(connection);
            connection.commit();
            connection.setAutoCommit(true);
            return result;
        });
    }

    /**
     * For work that reads whole tables, which DuckDB would keep in up to most of the machine's memory. Under a limit it
     * spills to disk. Rows too wide for that, such as those of thousands of columns, get a second try without one.
     */
    void frugally(long changedRows, Runnable atomicWork) {
        try {
            with(
                    "memory_limit",
                    (FRUGAL_BYTES + changedRows * BYTES_PER_CHANGED_ROW) + "B",
                    () -> inAnyOrder(() -> {
                        atomicWork.run();
                        return true;
                    }));
        } catch (WarehouseFailure failure) {
            if (!String.valueOf(failure.getMessage()).contains("Out of Memory")) {
                throw failure;
            }
            // The failure has closed the file, and so lifted the limit.
            atomicWork.run();
        }
    }

    /** To keep many rows in their order, DuckDB takes half as long again, and as much more disk. A table has none. */
    <T> T inAnyOrder(Supplier<T> work) {
        return with("preserve_insertion_order", "false", work);
    }

    private <T> T with(String setting, String value, Supplier<T> work) {
        return use(connection -> {
            Statements.execute(connection, "SET " + setting + " = '" + value + "'", rows -> true);
            T result = work.get();
            Statements.execute(connection, "RESET " + setting, rows -> true);
            return result;
        });
    }

    /** The route shares the transaction in which its parts are recorded. */
    @Override
    public Connection connect() throws SQLException {
        if (!lock.isHeldByCurrentThread() || open == null) {
            throw new Failure("On the embedded warehouse, #warehouse serves only the steps of the copy-into route.");
        }
        return new SingleConnectionDataSource(open, true).getConnection();
    }

    @Override
    public String complete(String sql) {
        return sql;
    }

    @Override
    public WarehouseFailure failure(SQLException thrown, String sql) {
        String message = Causes.explain(thrown).replaceFirst("(?s)\\s*\\nLINE \\d+:.*", "");
        Kind kind = Kind.FINAL;
        if (message.matches("(?s)(Constraint|Conversion) Error.*|Binder Error.*(does not have a|generated) column.*")) {
            kind = Kind.ROWS_REFUSED;
        } else if (message.matches("(?s)Catalog Error: Schema with name.*")) {
            kind = Kind.MISSING_SCHEMA;
        } else if (message.matches(
                "(?s)Invalid Input Error.*|IO Error: (No files found|.*(?i:zstd|frame|match checksum)).*")) {
            kind = Kind.PART_UNREADABLE;
        } else if (message.contains("No space left")) {
            kind = Kind.BLOCKED;
            message += ". Free some space and run again; nothing is lost.";
        }
        return new WarehouseFailure(kind, "DuckDB: " + message, thrown);
    }

    private Connection openWhenFree() throws SQLException {
        Instant deadline = Instant.now().plus(patience);
        for (int polls = 1; ; polls++) {
            try {
                return openNow();
            } catch (SQLException thrown) {
                if (!IN_USE.matcher(String.valueOf(thrown.getMessage())).find()
                        || Instant.now().isAfter(deadline)) {
                    throw thrown;
                } else if (polls == POLLS_BEFORE_SAYING_SO) {
                    LOG.info("Waiting for another process to close {}", file);
                }
                stop.sleep(POLL);
            }
        }
    }

    private Connection openNow() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("jdbc_stream_results", "true");
        if (readOnly && !Files.exists(file)) {
            return new DuckDBDriver().connect("jdbc:duckdb:", properties);
        } else if (readOnly) {
            properties.setProperty("access_mode", "READ_ONLY");
        } else {
            try {
                Files.createDirectories(file.getParent());
            } catch (IOException unwritable) {
                throw new Failure("Cannot create the embedded warehouse: " + Causes.explain(unwritable), unwritable);
            }
        }
        return new DuckDBDriver().connect("jdbc:duckdb:" + file, properties);
    }
}
