package io.lakeferry.load;

import io.lakeferry.table.DuckDbWords;
import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Parquet files for tests, written by DuckDB. */
public final class ParquetFiles {
    private ParquetFiles() {}

    public static Path write(Desk desk, String name, String query, String... options) {
        Path file = desk.write(name, "");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            statement.execute("COPY (" + query + ") TO " + DuckDbWords.literal(file.toString()) + " (FORMAT parquet"
                    + (options.length == 0 ? "" : ", " + String.join(", ", options)) + ")");
            return file;
        } catch (SQLException failed) {
            throw new IllegalStateException(failed);
        }
    }

    public static byte[] bytes(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
