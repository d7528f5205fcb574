package io.lakeferry.read.value;

import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.Widening;
import org.jspecify.annotations.Nullable;

/** What the values that outgrew a column need. A FLOAT and a DATE have only one way to go, and need no figures. */
public record Room(int wholeDigits, int scale, boolean beyondLong) {
    static final Room NEXT_TYPE = new Room(0, 0, false);

    public static @Nullable Room both(@Nullable Room one, @Nullable Room other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return new Room(
                Math.max(one.wholeDigits, other.wholeDigits),
                Math.max(one.scale, other.scale),
                one.beyondLong || other.beyondLong);
    }

    /** A DECIMAL does not jump to 38 digits, since it could then never gain another place after the point. */
    @Nullable
    ColumnType beyond(ColumnType type) {
        if (type.kind() == Kind.FLOAT || type.kind() == Kind.DATE) {
            return type.kind() == Kind.FLOAT ? ColumnType.DOUBLE : ColumnType.TIMESTAMP_NTZ;
        } else if (type.kind() != Kind.DECIMAL && scale == 0 && !beyondLong) {
            return ColumnType.BIGINT;
        }
        int places = Math.max(scale, type.scale());
        int had = Widening.wholeDigits(type);
        if (Math.max(had, wholeDigits) + places > ColumnType.MAX_DIGITS) {
            return null;
        }
        int whole = wholeDigits > had ? wholeDigits + Evidence.SPARE_DIGITS : had;
        return ColumnType.decimal(
                Math.min(Math.max(whole + places, Evidence.USUAL_DIGITS), ColumnType.MAX_DIGITS), places);
    }
}
