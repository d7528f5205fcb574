package io.lakeferry.read.format;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows of a grid, read ahead to find its layout. Their blocks are given out again afterwards. */
public final class Head {
    private static final int ROWS = 50;
    private static final int CHARS = 500_000;
    private static final int MOST_TITLES = 20;

    private final Blocks blocks;
    private final Deque<Block> readAhead = new ArrayDeque<>();
    private final List<Row> rows = new ArrayList<>();
    private final int leastWidth;
    private long chars;
    private @Nullable BadFile broken;

    /** Ragged rows leave out their last empty cells, and count as being as wide as the widest. */
    public Head(Blocks blocks, boolean ragged) throws IOException {
        this.blocks = blocks;
        try {
            for (Block block = blocks.next(); block != null; block = isEnough() ? null : blocks.next()) {
                sample(block);
            }
        } catch (BadFile later) {
            // Rows above the break are checked first, so that the first problem in the file is the one reported.
            broken = later;
        }
        leastWidth = ragged ? rows.stream().mapToInt(Row::size).max().orElse(0) : 0;
    }

    int width(Row row) {
        return Math.max(row.size(), leastWidth);
    }

    /** The rows that have a filled cell. */
    public List<Row> rows() {
        return rows;
    }

    /** The index in {@link #rows} of the first row that is no title. */
    public int firstTableRow(ReadOptions options) {
        if (options.skipRows() != null || Boolean.FALSE.equals(options.header())) {
            return 0;
        }
        for (int i = 0; i < Math.min(rows.size(), MOST_TITLES + 1); i++) {
            Row row = rows.get(i);
            // Data frames are saved with a nameless first column.
            if (row.filledCells() > 1 || (width(row) == 2 && !row.isFilled(0))) {
                return i > 0 && startsTable(i) ? i : 0;
            }
        }
        return 0;
    }

    /** Tells a header below titles from a stray wide row in a table of one column. */
    private boolean startsTable(int index) {
        Row above = rows.get(index - 1);
        List<Row> below = rows.subList(index + 1, rows.size());
        boolean padded = width(above) > 1;
        boolean setApart = rows.get(index).line() > above.line() + 1;
        if (index > 1
                && !padded
                && (!setApart || below.isEmpty())
                && rows.get(index).text(1).startsWith(" ")) {
            // A list in which some entries read "Smith, John".
            return false;
        } else if (below.isEmpty()) {
            return setApart || (padded && index == 1);
        }

        long wide = below.stream()
                .filter(row -> (padded && !setApart ? row.filledCells() : width(row)) > 1)
                .count();
        return wide * 2 >= below.size();
    }

    /** All blocks, without the records that start above the line. */
    Blocks from(long line) {
        if (broken != null && rows.isEmpty()) {
            throw broken;
        }
        return () -> {
            Block block = readAhead.poll();
            if (block == null && broken != null) {
                throw broken;
            }
            return block == null ? blocks.next() : new Rest(block, line);
        };
    }

    private void sample(Block block) {
        Block.Cursor cursor = block.open();
        Row row = new Row();
        while (!isEnough() && cursor.next(row)) {
            if (row.filledCells() > 0) {
                rows.add(row);
                chars += row.length();
                row = new Row();
            }
            chars += rows.isEmpty() ? 0 : 1 + row.size();
        }
        if (!rows.isEmpty()) {
            readAhead.add(block);
        }
    }

    private boolean isEnough() {
        return rows.size() >= ROWS || chars >= CHARS;
    }

    private record Rest(Block block, long line) implements Block {
        @Override
        public Cursor open() {
            Cursor cursor = block.open();
            return row -> {
                boolean found = cursor.next(row);
                while (found && row.line() < line) {
                    found = cursor.next(row);
                }
                return found;
            };
        }

        @Override
        public int chars() {
            return block.chars();
        }
    }
}
