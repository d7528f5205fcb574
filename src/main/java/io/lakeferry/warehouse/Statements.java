package io.lakeferry.warehouse;

import io.lakeferry.warehouse.Warehouse.ResultReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The JDBC steps that both warehouses share. */
final class Statements {
    private Statements() {}

    static <T> Optional<T> execute(Connection connection, String sql, ResultReader<T> reader) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return Optional.empty();
            }
            try (ResultSet rows = statement.getResultSet()) {
                return Optional.of(reader.read(rows));
            }
        }
    }

    /** Reads each row with the given reader. */
    static <T> ResultReader<List<T>> eachRow(ResultReader<T> rowReader) {
        return rows -> {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(rowReader.read(rows));
            }
            return all;
        };
    }
}
