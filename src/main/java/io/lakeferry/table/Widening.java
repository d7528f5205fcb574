package io.lakeferry.table;

import io.lakeferry.table.ColumnType.Kind;
import java.util.List;

/** The changes of type that lose nothing, and that both Delta and DuckDB make in place. */
public final class Widening {
    private static final List<Kind> INTEGERS = List.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT);

    private Widening() {}

    /** Whether a column of the first type can become the second, and that is a change. */
    public static boolean allows(ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return false;
        } else if (to.kind() == Kind.DECIMAL) {
            return wholeDigits(from) >= 0 && to.scale() >= from.scale() && wholeDigits(to) >= wholeDigits(from);
        } else if (INTEGERS.contains(from.kind())) {
            return INTEGERS.indexOf(to.kind()) > INTEGERS.indexOf(from.kind());
        }
        return (from.kind() == Kind.FLOAT && to.kind() == Kind.DOUBLE)
                || (from.kind() == Kind.DATE && to.kind() == Kind.TIMESTAMP_NTZ);
    }

    /** Delta also lets a source's table take small integers to DOUBLE. No value in a file is a reason to. */
    public static boolean follows(ColumnType from, ColumnType to) {
        return allows(from, to)
                || (to.kind() == Kind.DOUBLE && INTEGERS.contains(from.kind()) && from.kind() != Kind.BIGINT);
    }

    /** The digits before the point that Delta wants room for when the type becomes a DECIMAL; -1 if it cannot. */
    public static int wholeDigits(ColumnType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT -> 10;
            case BIGINT -> 20;
            case DECIMAL -> type.size() - type.scale();
            default -> -1;
        };
    }
}
