package io.lakeferry.preview;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One column's figures. Its type is known only after the last row, so they are kept for text and for typed values. */
final class ColumnTally {
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private final Extremes texts = new Extremes(false);
    private final Extremes numbers = new Extremes(true);
    private final Extremes times = new Extremes(false);
    private final Distinct spellings;

    /** Null while each value had one spelling, and once the column can only be text. */
    private @Nullable Distinct meanings;

    private boolean mayBeTyped = true;
    private long values;

    ColumnTally(int columns) {
        spellings = new Distinct(columns);
    }

    /** Takes a value that is not NULL. */
    void add(byte[] bytes, int from, int to, Reading reading) {
        values++;
        long hash = HASHER.hashBytesToLong(bytes, from, to - from);
        if (mayBeTyped && reading.read(bytes, from, to)) {
            (reading.isNumber ? numbers : times).add(reading.bytes, reading.from, reading.to);
            if (reading.bytes != bytes || reading.to - reading.from != to - from) {
                ownMeanings().add(HASHER.hashBytesToLong(reading.bytes, reading.from, reading.to - reading.from));
            } else if (meanings != null) {
                meanings.add(hash);
            }
        } else {
            mayBeTyped = false;
            meanings = null;
        }
        spellings.add(hash);
        texts.add(bytes, from, to);
    }

    void addAll(ColumnTally other) {
        values += other.values;
        mayBeTyped &= other.mayBeTyped;
        if (!mayBeTyped) {
            meanings = null;
        } else if (meanings != null || other.meanings != null) {
            ownMeanings().addAll(other.meanings());
        }
        spellings.addAll(other.spellings);
        texts.addAll(other.texts);
        numbers.addAll(other.numbers);
        times.addAll(other.times);
    }

    Preview.Profile profile(Column column, List<String> fields, long rows) {
        ColumnType type = column.type();
        Extremes extremes = switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> numbers;
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> times;
            case STRING, BOOLEAN, OTHER -> texts;
        };
        Distinct distinct = extremes == texts ? spellings : meanings();
        return new Preview.Profile(
                column,
                fields,
                rows - values,
                Math.min(distinct.count(), values),
                distinct.isExact(),
                extremes.minimum(type),
                extremes.maximum(type));
    }

    private Distinct meanings() {
        return Objects.requireNonNullElse(meanings, spellings);
    }

    private Distinct ownMeanings() {
        if (meanings == null) {
            meanings = spellings.copy();
        }
        return meanings;
    }
}
