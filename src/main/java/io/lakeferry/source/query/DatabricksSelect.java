package io.lakeferry.source.query;

import com.databricks.jdbc.api.impl.DatabricksResultSetMetaData;
import io.lakeferry.failure.Failure;
import io.lakeferry.parquet.Field;
import io.lakeferry.parquet.JdbcRows;
import io.lakeferry.parquet.Rows;
import io.lakeferry.parquet.TextValues;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.WholeType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query on Databricks. Its driver calls both kinds of timestamp alike and passes them through the machine's zone, so
 * the warehouse says the types, and turns times into numbers and nested values into JSON.
 *
 * @param own each column's type there
 */
record DatabricksSelect(Connection connection, String sql, List<Column> columns, List<ColumnType> own)
        implements Select {
    private static final TextValues TEXT = new TextValues(Base64.getMimeDecoder()::decode);
    private static final String JSON_OPTIONS = "map('ignoreNullFields', 'false', 'timeZone', 'UTC',"
            + " 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')";

    static Select of(Connection connection, String sql) throws SQLException {
        List<String> names = new ArrayList<>();
        List<ColumnType> own = new ArrayList<>();
        try (Statement statement = Select.statement(connection);
                ResultSet rows = statement.executeQuery("DESCRIBE QUERY SELECT * FROM " + Select.bracketed(sql))) {
            while (rows.next()) {
                names.add(rows.getString(1));
                own.add(ColumnType.parse(rows.getString(2)));
            }
        }
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            own.set(
                    i,
                    WholeType.of(
                            own.get(i), "c" + i, Select.from(sql, own.size()), query -> valueOf(connection, query)));
            ColumnType type = own.get(i);
            columns.add(
                    new Column(names.get(i), type.isKnown() && type.kind() != Kind.STRING ? type : ColumnType.STRING));
        }
        return new DatabricksSelect(connection, sql, columns, own);
    }

    private static String valueOf(Connection connection, String query) throws SQLException {
        try (Statement statement = Select.statement(connection);
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getString(1);
        }
    }

    @Override
    public <T> T read(@Nullable Range range, Rows.Reader<T> reader) throws SQLException {
        String select = IntStream.range(0, own.size())
                        .mapToObj(i -> expression("c" + i, own.get(i)) + " AS v" + i)
                        .collect(Collectors.joining(", ", "SELECT ", Select.from(sql, own.size())))
                + (range == null ? "" : range.clauses("c" + range.column(), value -> literal(value, range)));
        try (Statement statement = Select.statement(connection);
                ResultSet result = statement.executeQuery(select)) {
            if (result.getMetaData() instanceof DatabricksResultSetMetaData meta && meta.getIsTruncated()) {
                throw new Failure("Databricks has cut the result off at its limit of size, so none of it is taken."
                        + " Select fewer rows at a time.");
            }
            return reader.read(new JdbcRows(result, columns, DatabricksSelect::get));
        }
    }

    /** A text goes in hex, which no rule for quotes or variables can change. */
    private static String literal(String value, Range range) {
        return range.isSorted()
                ? "CAST(X'" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "' AS STRING)"
                : "CAST('" + value + "' AS " + range.type() + ")";
    }

    private static String expression(String column, ColumnType type) {
        return switch (type.kind()) {
            case DATE -> "unix_date(" + column + ")";
            case TIMESTAMP, TIMESTAMP_NTZ -> "unix_micros(CAST(" + column + " AS TIMESTAMP))";
            case OTHER -> {
                if (type.equals(ColumnType.BINARY)) {
                    yield "base64(" + column + ")";
                }
                yield type.name().matches("(?is)(ARRAY|MAP|STRUCT)<.*|VARIANT")
                        ? "to_json(" + column + ", " + JSON_OPTIONS + ")"
                        : "CAST(" + column + " AS STRING)";
            }
            default -> column;
        };
    }

    private static void get(ResultSet row, int column, Field field) throws SQLException {
        switch (field.type().kind()) {
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> JdbcRows.put(row.getLong(column), row, field, field::putWhole);
            case OTHER -> JdbcRows.put(row.getString(column), row, field, text -> TEXT.put(field, text));
            default -> JdbcRows.get(row, column, field);
        }
    }
}
