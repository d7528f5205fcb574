package io.lakeferry.preview;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import org.jspecify.annotations.Nullable;

/** Counts different 64-bit hashes: one by one up to a bound, and from there with a sketch. */
final class Distinct {
    private static final int MOST_EXACT = 100_000;
    private static final int MOST_EXACT_IN_ALL_COLUMNS = 400_000;
    private static final int WIDE = 500;

    private final int columns;
    private final int bound;

    /** An open-addressed set, in which 0 is a free place. */
    private long[] hashes = new long[8];

    private int size;
    private @Nullable UltraLogLog sketch;

    /** The columns of a table share one allowance of memory. */
    Distinct(int columns) {
        this.columns = columns;
        this.bound = Math.min(MOST_EXACT, MOST_EXACT_IN_ALL_COLUMNS / columns);
    }

    void add(long hash) {
        if (sketch != null) {
            sketch.add(hash);
        } else if (insert(hashes, hash == 0 ? 1 : hash)) {
            if (++size > bound) {
                sketch();
            } else if (size > hashes.length / 4 * 3) {
                grow();
            }
        }
    }

    void addAll(Distinct other) {
        if (other.sketch != null) {
            sketch().add(other.sketch);
        }
        for (long hash : other.hashes) {
            if (hash != 0) {
                add(hash);
            }
        }
    }

    Distinct copy() {
        Distinct copy = new Distinct(columns);
        copy.addAll(this);
        return copy;
    }

    boolean isExact() {
        return sketch == null;
    }

    long count() {
        return sketch == null ? size : Math.max(bound + 1L, Math.round(sketch.getDistinctCountEstimate()));
    }

    private UltraLogLog sketch() {
        if (sketch == null) {
            // 16 kB for an error of about 0.6%, or 2 kB for 1.7%.
            sketch = UltraLogLog.create(columns <= WIDE ? 14 : 11);
            for (long hash : hashes) {
                if (hash != 0) {
                    sketch.add(hash);
                }
            }
            hashes = new long[0];
        }
        return sketch;
    }

    private void grow() {
        long[] larger = new long[hashes.length * 2];
        for (long hash : hashes) {
            if (hash != 0) {
                insert(larger, hash);
            }
        }
        hashes = larger;
    }

    private static boolean insert(long[] set, long hash) {
        int mask = set.length - 1;
        int at = (int) hash & mask;
        while (set[at] != 0) {
            if (set[at] == hash) {
                return false;
            }
            at = (at + 1) & mask;
        }
        set[at] = hash;
        return true;
    }
}
