package io.lakeferry.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A test's own connection to the stand-in, for setting tables up and looking into them. */
public record StandInSession(Connection connection) implements AutoCloseable {
    /** With ANSI on, in UTC. */
    public static StandInSession open(StandIn.Protocol protocol) throws SQLException {
        return open(StandIn.shared().url(protocol) + ";ANSI_MODE=true;TIMEZONE=UTC");
    }

    public static StandInSession open(String url) throws SQLException {
        return open(url, StandIn.shared().token());
    }

    public static StandInSession open(String url, String token) throws SQLException {
        return new StandInSession(DriverManager.getConnection(url + ";EnableTelemetry=0", "token", token));
    }

    public long update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    /** Each row as text, with a bar between its values. */
    public List<String> rows(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
