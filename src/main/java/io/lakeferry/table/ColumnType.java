package io.lakeferry.table;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A column's type, in Databricks' words.
 *
 * @param size the digits of a DECIMAL, or the most characters of a STRING (0 for no limit)
 * @param scale the digits of a DECIMAL after the point
 * @param name the type as Databricks writes it; for {@link Shape#UNKNOWN}, as its own warehouse does
 * @param members an array's element, a map's key and value, or a struct's fields
 */
public record ColumnType(Kind kind, int size, int scale, String name, Shape shape, List<Column> members) {
    public static final int MAX_DIGITS = 38;

    public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
    public static final ColumnType INT = of(Kind.INT);
    public static final ColumnType BIGINT = of(Kind.BIGINT);
    public static final ColumnType DOUBLE = of(Kind.DOUBLE);
    public static final ColumnType STRING = of(Kind.STRING);
    public static final ColumnType DATE = of(Kind.DATE);
    public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);
    public static final ColumnType TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
    public static final ColumnType BINARY = new ColumnType(Kind.OTHER, 0, 0, "BINARY", Shape.SCALAR, List.of());

    private static final Pattern SIZED =
            Pattern.compile("(DECIMAL|NUMERIC|VARCHAR|CHAR) ?\\( ?(\\d{1,9}) ?(?:, ?(\\d{1,2}) ?)?\\)");

    private static final Pattern NESTED = Pattern.compile("(?is)(ARRAY|MAP|STRUCT)<(.+)>");

    /** DESCRIBE leaves a field's name unquoted. */
    private static final Pattern FIELD = Pattern.compile("(?s)(?:`((?:[^`]|``)++)`|([^:`]+)):(.+)");

    public enum Shape {
        SCALAR,
        ARRAY,
        MAP,
        STRUCT,
        UNKNOWN
    }

    public enum Kind {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        DECIMAL,
        FLOAT,
        DOUBLE,
        STRING,
        DATE,
        /** An instant, to the microsecond. */
        TIMESTAMP,
        /** A wall-clock time, to the microsecond. */
        TIMESTAMP_NTZ,
        /** A type whose values Lakeferry cannot check. */
        OTHER
    }

    private ColumnType(Kind kind, int size, int scale, String name) {
        this(kind, size, scale, name, Shape.SCALAR, List.of());
    }

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0, kind.name());
    }

    public static ColumnType decimal(int digits, int scale) {
        return new ColumnType(Kind.DECIMAL, digits, scale, "DECIMAL(" + digits + "," + scale + ")");
    }

    public static ColumnType other(String name) {
        return new ColumnType(Kind.OTHER, 0, 0, name, Shape.UNKNOWN, List.of());
    }

    /** An array, map or struct. Only a struct's members have names. */
    public static ColumnType nested(Shape shape, List<Column> members) {
        String name = members.stream()
                .map(member ->
                        (shape == Shape.STRUCT ? "`" + member.name().replace("`", "``") + "`: " : "") + member.type())
                .collect(Collectors.joining(", ", shape + "<", ">"));
        return new ColumnType(Kind.OTHER, 0, 0, name, shape, List.copyOf(members));
    }

    /** Whether the name was built here in every part, so that it can stand in SQL whatever text it came from. */
    public boolean isKnown() {
        return shape != Shape.UNKNOWN
                && members.stream().allMatch(member -> member.type().isKnown());
    }

    /** Reads a type name as Databricks writes it. One that is not known is {@link Kind#OTHER}. */
    public static ColumnType parse(String text) {
        Matcher nested = NESTED.matcher(text.strip());
        if (nested.matches()) {
            Shape shape = Shape.valueOf(nested.group(1).toUpperCase(Locale.ROOT));
            return new TypeMembers('`', FIELD, ColumnType::parse)
                    .parse(shape, nested.group(2))
                    .orElse(other(text));
        }
        String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst(" COLLATE \\w+$", "");
        Matcher sized = SIZED.matcher(name);
        if (sized.matches()) {
            int size = Integer.parseInt(sized.group(2));
            return sized.group(1).endsWith("CHAR")
                    ? new ColumnType(Kind.STRING, size, 0, sized.group(1) + "(" + size + ")")
                    : decimal(size, sized.group(3) == null ? 0 : Integer.parseInt(sized.group(3)));
        }
        return switch (name) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE" -> of(Kind.valueOf(name));
            case "STRING", "DATE", "TIMESTAMP", "TIMESTAMP_NTZ" -> of(Kind.valueOf(name));
            case "INTEGER" -> INT;
            case "BINARY" -> BINARY;
            case "VARCHAR", "TEXT" -> STRING;
            default -> other(text);
        };
    }

    @Override
    public String toString() {
        return name;
    }
}
