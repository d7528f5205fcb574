package io.lakeferry.table;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, in Databricks' words.
 *
 * @param size the digits of a DECIMAL, or the most characters of a STRING (0 for no limit)
 * @param scale the digits of a DECIMAL after the point
 * @param name the type as Databricks writes it; for {@link Kind#OTHER}, as its own warehouse does
 */
public record ColumnType(Kind kind, int size, int scale, String name) {
    public static final int MAX_DIGITS = 38;

    public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
    public static final ColumnType INT = of(Kind.INT);
    public static final ColumnType BIGINT = of(Kind.BIGINT);
    public static final ColumnType DOUBLE = of(Kind.DOUBLE);
    public static final ColumnType STRING = of(Kind.STRING);
    public static final ColumnType DATE = of(Kind.DATE);
    public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);

    private static final Pattern SIZED =
            Pattern.compile("(DECIMAL|NUMERIC|VARCHAR|CHAR) ?\\( ?(\\d{1,9}) ?(?:, ?(\\d{1,2}) ?)?\\)");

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

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0, kind.name());
    }

    public static ColumnType decimal(int digits, int scale) {
        return new ColumnType(Kind.DECIMAL, digits, scale, "DECIMAL(" + digits + "," + scale + ")");
    }

    public static ColumnType other(String name) {
        return new ColumnType(Kind.OTHER, 0, 0, name);
    }

    /** Reads a type name as Databricks writes it. One that is not known is {@link Kind#OTHER}. */
    public static ColumnType parse(String text) {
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
            case "VARCHAR", "TEXT" -> STRING;
            default -> other(text);
        };
    }

    @Override
    public String toString() {
        return name;
    }
}
