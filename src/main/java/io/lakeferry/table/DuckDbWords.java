package io.lakeferry.table;

import io.lakeferry.table.ColumnType.Shape;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How DuckDB spells names, texts and types: as the embedded warehouse, and as the reader of Parquet. */
public final class DuckDbWords {
    private static final Pattern NESTED = Pattern.compile("(?s)(MAP|STRUCT)\\((.+)\\)");
    private static final TypeMembers MEMBERS =
            new TypeMembers('"', Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\w+)) (.+)"), DuckDbWords::parseType);

    /** Above the longest record that the reader lets through. */
    private static final int LONGEST_RECORD = 64 << 20;

    /** The options of read_csv for the staged dialect, other than its columns. */
    public static final String STAGED_CSV = "auto_detect = false, header = false, delim = ',', quote = '\"',"
            + " escape = '\"', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,"
            // One thread for each part: within a part DuckDB would have to guess where records start.
            + " parallel = false, max_line_size = " + LONGEST_RECORD + ", buffer_size = " + LONGEST_RECORD;

    private DuckDbWords() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A file to read. DuckDB takes each path for a glob. */
    public static String path(String path) {
        return literal(path.replaceAll("[\\[*?]", "[$0]"));
    }

    public static String type(ColumnType type) {
        String members = type.members().stream()
                .map(member ->
                        (type.shape() == Shape.STRUCT ? identifier(member.name()) + " " : "") + type(member.type()))
                .collect(Collectors.joining(", "));
        return switch (type.shape()) {
            case ARRAY -> members + "[]";
            case MAP, STRUCT -> type.shape() + "(" + members + ")";
            case SCALAR, UNKNOWN ->
                switch (type.kind()) {
                    case STRING -> "VARCHAR";
                    case TIMESTAMP -> "TIMESTAMPTZ";
                    case TIMESTAMP_NTZ -> "TIMESTAMP";
                    default -> type.equals(ColumnType.BINARY) ? "BLOB" : type.name();
                };
        };
    }

    public static ColumnType parseType(String name) {
        Matcher nested = NESTED.matcher(name);
        if (name.endsWith("[]")) {
            ColumnType element = parseType(name.substring(0, name.length() - 2));
            return ColumnType.nested(Shape.ARRAY, List.of(new Column("", element)));
        } else if (nested.matches()) {
            return MEMBERS.parse(Shape.valueOf(nested.group(1)), nested.group(2))
                    .orElse(ColumnType.other(name));
        }
        return switch (name) {
            case "TIMESTAMP WITH TIME ZONE" -> ColumnType.TIMESTAMP;
            case "TIMESTAMP" -> ColumnType.TIMESTAMP_NTZ;
            case "BLOB" -> ColumnType.BINARY;
            default -> ColumnType.parse(name);
        };
    }
}
