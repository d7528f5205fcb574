package io.lakeferry.ledger;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.HandleConsumer;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * A cache of {@code lakeferry_history}, the files that are held back, and the log of runs. Losing it loads no file a second time.
 * It opens on first use, and is safe for threads and for several processes.
 */
public final class Ledger implements AutoCloseable {
    /** By table id. */
    final Map<String, SoftReference<HistoryCache.Stamps>> keptStamps = new ConcurrentHashMap<>();

    private final Path file;
    private final boolean scratch;
    private @Nullable Handle handle;

    /** A scratch ledger starts as a copy of the file, and forgets its changes. */
    public Ledger(Path file, boolean scratch) {
        this.file = file;
        this.scratch = scratch;
    }

    public Path file() {
        return file;
    }

    /** A table as loads name it, on one warehouse. */
    public TargetLedger target(String warehouse, String name) {
        return new TargetLedger(this, warehouse, name);
    }

    public HistoryCache history(String tableId) {
        return new HistoryCache(this, tableId);
    }

    public Runs runs() {
        return new Runs(this);
    }

    /** Opens the ledger now, and migrates it if need be. */
    public void open() {
        read(Handle::isClosed);
    }

    synchronized <T> T read(HandleCallback<T, RuntimeException> work) {
        try {
            if (handle == null) {
                handle = Jdbi.open(scratch ? LedgerFile.copyInMemory(file) : LedgerFile.open(file));
            }
            return work.withHandle(handle);
        } catch (JdbiException | FlywayException | SQLException | IOException thrown) {
            String cause = Causes.explain(thrown);
            throw new Failure(
                    "Cannot use the ledger " + file + ": " + cause + ". "
                            + (cause.contains("SQLITE_NOTADB") || cause.contains("SQLITE_CORRUPT")
                                    ? "Delete it: it is rebuilt from lakeferry_history, and no row loads twice."
                                    : "Check that its disk has space and can be written, and run again."),
                    thrown);
        }
    }

    void write(HandleConsumer<RuntimeException> work) {
        read(open -> {
            open.useTransaction(work);
            return true;
        });
    }

    @Override
    public synchronized void close() {
        if (handle != null) {
            handle.close();
            handle = null;
        }
    }
}
