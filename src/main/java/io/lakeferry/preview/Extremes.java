package io.lakeferry.preview;

import io.lakeferry.table.ColumnType;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of some values. */
final class Extremes {
    private final boolean numeric;
    private byte @Nullable [] least;
    private byte @Nullable [] greatest;

    Extremes(boolean numeric) {
        this.numeric = numeric;
    }

    void add(byte[] bytes, int from, int to) {
        if (least == null || compare(bytes, from, to, least) < 0) {
            least = Value.keep(bytes, from, to);
        }
        if (greatest == null || compare(bytes, from, to, greatest) > 0) {
            greatest = Value.keep(bytes, from, to);
        }
    }

    void addAll(Extremes other) {
        if (other.least != null && other.greatest != null) {
            add(other.least, 0, other.least.length);
            add(other.greatest, 0, other.greatest.length);
        }
    }

    @Nullable
    Object minimum(ColumnType type) {
        return least == null ? null : Value.of(least, type);
    }

    @Nullable
    Object maximum(ColumnType type) {
        return greatest == null ? null : Value.of(greatest, type);
    }

    private int compare(byte[] bytes, int from, int to, byte[] other) {
        return numeric ? Reading.compareNumbers(bytes, from, to, other) : Reading.compareBytes(bytes, from, to, other);
    }
}
