package io.lakeferry.read;

import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Blocks;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Row;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A member's blocks, read ahead just far enough to tell whether it has rows besides blank ones and its footer. */
final class Peeked implements Blocks {
    /** Past this many characters without a row, the member is taken to have some. */
    private static final int FARTHEST = Limits.RECORD_CHARS;

    private final Records records;
    private final Deque<Block> ahead = new ArrayDeque<>();
    private boolean hasRows;

    private Peeked(Records records) {
        this.records = records;
    }

    static Peeked of(Records records, @Nullable Integer skipFooter) throws IOException {
        Peeked peeked = new Peeked(records);
        int needed = Objects.requireNonNullElse(skipFooter, 0) + 1;
        long chars = 0;
        Row row = new Row();
        while (needed > 0 && chars < FARTHEST) {
            Block block = records.next();
            if (block == null) {
                return peeked;
            }
            peeked.ahead.add(block);
            chars += block.chars();
            for (Block.Cursor cursor = block.open(); needed > 0 && cursor.next(row); ) {
                needed -= records.isBlank(row) ? 0 : 1;
            }
        }
        peeked.hasRows = true;
        return peeked;
    }

    boolean hasRows() {
        return hasRows;
    }

    @Override
    public @Nullable Block next() throws IOException {
        return ahead.isEmpty() ? records.next() : ahead.remove();
    }
}
