package io.lakeferry.read;

import io.lakeferry.read.format.Row;
import java.util.HexFormat;

/** The digest of a file's records. Loads store it for ever, so nothing here may change its value. */
final class RowHash {
    private static final long FIRST = 0x9E3779B97F4A7C15L;
    private static final long SECOND = 0xC2B2AE3D27D4EB4FL;
    private static final long LANES = 0x0001_0001_0001_0001L;
    private static final int LANE_BITS = 16;

    private long low = FIRST;
    private long high = SECOND;
    private long records;
    private long heading;

    /** One record's hash, which any thread can work out. Line ends inside a value all count as LF. */
    static long of(Row row) {
        Row keys = row.newKeys();
        return keys == null ? ofCells(row) : spread(step(ofCells(keys), ofCells(row)));
    }

    private static long ofCells(Row row) {
        char[] chars = row.chars();
        int length = row.length();
        long hash = FIRST;
        long returns = 0;
        int i = 0;
        for (; i + 4 <= length; i += 4) {
            long word = chars[i] | (long) chars[i + 1] << 16 | (long) chars[i + 2] << 32 | (long) chars[i + 3] << 48;
            returns |= returnsIn(word);
            hash = step(hash, word);
        }
        long rest = 0;
        for (; i < length; i++) {
            rest = rest << LANE_BITS | chars[i];
        }
        if ((returns | returnsIn(rest)) != 0) {
            return ofCells(withLineFeeds(row));
        }
        hash = step(hash, rest);
        for (int cell = 0; cell < row.size(); cell++) {
            hash = step(hash, row.end(cell) * 2L + (row.kind(cell) == Row.Kind.NULL ? 0 : 1));
        }
        return spread(hash + row.size());
    }

    /** Names the records that follow. It counts from the first of them on. */
    void heading(Row header) {
        heading = of(header);
    }

    void add(long record) {
        low = spread(low + record + heading);
        high = spread(high ^ record) + low;
        heading = 0;
        records++;
    }

    long records() {
        return records;
    }

    RowsDigest digest() {
        return new RowsDigest(
                records, HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low));
    }

    /** Not zero if one of the word's four characters is a CR. */
    private static long returnsIn(long word) {
        long zeroed = word ^ (LANES * '\r');
        return (zeroed - LANES) & ~zeroed & (LANES << (LANE_BITS - 1));
    }

    private static Row withLineFeeds(Row row) {
        Row copy = new Row();
        for (int cell = 0; cell < row.size(); cell++) {
            copy.add(row.kind(cell), row.text(cell).replace("\r\n", "\n").replace('\r', '\n'));
        }
        return copy;
    }

    private static long step(long hash, long word) {
        return Long.rotateLeft(hash + word * SECOND, 31) * FIRST;
    }

    private static long spread(long value) {
        long mixed = (value ^ value >>> 32) * SECOND;
        mixed = (mixed ^ mixed >>> 29) * FIRST;
        return mixed ^ mixed >>> 32;
    }
}
