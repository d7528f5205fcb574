package io.lakeferry.load;

import io.lakeferry.testing.SharingServer;
import io.lakeferry.testing.StandIn;
import io.lakeferry.testing.StandInSession;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that share a Delta table, and ask Spark what it holds. */
abstract class SharedBySpark {
    static final String SOURCE = "delta-sharing:s.c.t?profile=config.share";

    final SharingServer server = new SharingServer();
    StandInSession spark;

    @TempDir
    Path directory;

    @BeforeEach
    void connect() throws SQLException {
        server.profile(directory.resolve("config.share"));
        spark = StandInSession.open(StandIn.Protocol.THRIFT);
    }

    @AfterEach
    void close() throws SQLException {
        server.close();
        spark.close();
    }
}
