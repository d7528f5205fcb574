package io.lakeferry.warehouse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import com.zaxxer.hikari.util.DriverDataSource;
import io.lakeferry.stage.Stage;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The pool of Databricks sessions, opened on first use so that an idle poll wakes no warehouse. */
final class DatabricksConnections implements RouteDataSource.Backend, AutoCloseable {
    /** Held, or the logger and its level would be collected. The driver logs whole statements. */
    private static final Logger DRIVER_LOG = Logger.getLogger("com.databricks");

    private final DatabricksUrl url;
    private final DatabricksDialect dialect;
    private final Stage stage;
    private final boolean dryRun;
    private volatile @Nullable HikariDataSource pool;
    private volatile boolean closed;

    DatabricksConnections(DatabricksUrl url, DatabricksDialect dialect, Stage stage, boolean dryRun) {
        this.url = url;
        this.dialect = dialect;
        this.stage = stage;
        this.dryRun = dryRun;
    }

    @Override
    public Connection connect() throws SQLException {
        return pool().getConnection();
    }

    @Override
    public String complete(String sql) {
        if (!stage.usesSas() || !dialect.wantsSas(sql)) {
            return dialect.withSas(sql, null);
        }
        return dialect.withSas(sql, dryRun ? "***" : stage.sas());
    }

    @Override
    public WarehouseFailure failure(SQLException thrown, String sql) {
        WarehouseFailure failure = DatabricksErrors.sort(thrown, sql);
        HikariDataSource open = pool;
        if (open != null && (failure.kind() == Kind.RETRY || failure.kind() == Kind.OUTCOME_UNKNOWN)) {
            // The driver's isValid asks nobody, so the pool would go on lending sessions that the server forgot.
            open.getHikariPoolMXBean().softEvictConnections();
        }
        return failure;
    }

    private synchronized HikariDataSource pool() throws SQLException {
        HikariDataSource open = pool;
        if (open == null) {
            DRIVER_LOG.setLevel(Level.OFF);
            HikariConfig config = new HikariConfig();
            config.setPoolName("databricks");
            DataSource driver =
                    new DriverDataSource(url.jdbcUrl(), "com.databricks.client.jdbc.Driver", url.secrets(), null, null);
            config.setDataSource(url.isCluster() ? new ClusterSessions(driver) : driver);
            // No session is kept open for its own sake: opening one can wake the warehouse.
            config.setMinimumIdle(0);
            config.setIdleTimeout(Duration.ofMinutes(2).toMillis());
            config.setKeepaliveTime(0);
            try {
                open = new HikariDataSource(config);
            } catch (PoolInitializationException refused) {
                throw refused.getCause() instanceof SQLException cause ? cause : new SQLException(refused);
            }
            pool = open;
            if (closed) {
                open.close();
            }
        }
        return open;
    }

    @Override
    public void close() {
        closed = true;
        HikariDataSource open = pool;
        if (open != null) {
            open.close();
        }
    }
}
