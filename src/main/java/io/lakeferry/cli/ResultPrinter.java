package io.lakeferry.cli;

import java.io.PrintStream;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.duckdb.DuckDBResultSet;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** Prints a result while it streams. Each method gives the number of rows, and ends when nobody reads any more. */
record ResultPrinter(PrintStream out) {
    private static final int ROWS_AT_A_TIME = 1000;
    private static final Timestamp YEAR_ONE = Timestamp.valueOf("0001-01-01 00:00:00");
    private static final YearMonth CALENDAR_CHANGE = YearMonth.of(1582, 10);

    long printTable(ResultSet rows) throws SQLException {
        List<String> names = names(rows.getMetaData());
        TextTable table = new TextTable(names.toArray(String[]::new));
        long count = 0;
        while (isRead(count) && rows.next()) {
            String[] cells = new String[names.size()];
            for (int i = 0; i < cells.length; i++) {
                Object value = cell(rows, i + 1);
                cells[i] = value == null ? "NULL" : value instanceof String text ? text : Json.text(value);
            }
            table.add(cells);
            if (++count % ROWS_AT_A_TIME == 0) {
                out.println(table.drain());
            }
        }
        if (table.size() > 0) {
            out.println(table.drain());
        }
        return count;
    }

    long printJson(ResultSet rows) throws SQLException {
        List<String> names = names(rows.getMetaData());
        long count = 0;
        for (; isRead(count) && rows.next(); count++) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int i = 0; i < names.size(); i++) {
                row.put(names.get(i), cell(rows, i + 1));
            }
            out.println(Json.text(row));
        }
        return count;
    }

    private boolean isRead(long rowsPrinted) {
        return rowsPrinted % ROWS_AT_A_TIME != 0 || !out.checkError();
    }

    /** Distinct, or a JSON object would lose a value. */
    private static List<String> names(ResultSetMetaData columns) throws SQLException {
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String name = columns.getColumnLabel(i);
            names.add(names.contains(name) ? name + "_" + i : name);
        }
        return names;
    }

    private static @Nullable Object cell(ResultSet rows, int column) throws SQLException {
        Object value = rows.getObject(column);
        if (!(rows instanceof DuckDBResultSet) || !isDoubtful(value)) {
            return plain(value);
        }
        // Inside a list or struct the driver has only a Timestamp to give, so DuckDB spells the whole value.
        return value instanceof Timestamp ? plain(rows.getObject(column, LocalDateTime.class)) : rows.getString(column);
    }

    /** A Timestamp has no year before 1, and moves the ten days that its calendar lacks onto the next ten. */
    private static boolean isDoubtful(@Nullable Object value) throws SQLException {
        if (value instanceof Timestamp time) {
            return time.before(YEAR_ONE)
                    || YearMonth.from(time.toLocalDateTime()).equals(CALENDAR_CHANGE);
        }
        for (Object member : members(value)) {
            if (isDoubtful(member)) {
                return true;
            }
        }
        return false;
    }

    private static Object[] members(@Nullable Object value) throws SQLException {
        if (value instanceof Map<?, ?> map) {
            return Stream.concat(map.keySet().stream(), map.values().stream()).toArray();
        } else if (value instanceof DuckDBStruct struct) {
            return struct.getAttributes();
        }
        return value instanceof Array array ? (Object[]) array.getArray() : new Object[0];
    }

    /** The value as a text, number, boolean, list or map. */
    private static @Nullable Object plain(@Nullable Object value) throws SQLException {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return value;
        } else if (value instanceof Timestamp time) {
            return plain(time.toLocalDateTime());
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant().toString();
        } else if (value instanceof Blob blob) {
            return plain(blob.getBytes(1, (int) blob.length()));
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return nested(value);
    }

    private static Object nested(Object value) throws SQLException {
        Object unwrapped = value instanceof DuckDBStruct struct ? struct.getMap() : value;
        if (unwrapped instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (Map.Entry<?, ?> member : map.entrySet()) {
                members.put(String.valueOf(plain(member.getKey())), plain(member.getValue()));
            }
            return members;
        } else if (unwrapped instanceof Array array) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : (Object[]) array.getArray()) {
                elements.add(plain(element));
            }
            return elements;
        }
        return value.toString();
    }
}
