package io.lakeferry.read.format;

import io.lakeferry.read.BadFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Blocks for a format that can only be parsed in order, one row after another. */
public final class RowBlocks implements Blocks {
    /** What a row costs in memory beyond its characters, and what a cell does. */
    private static final int ROW_CHARS = 100;

    private static final int CELL_CHARS = 4;

    private final Parser parser;
    private final int blockChars;
    private final Row scratch = new Row();
    private boolean ended;
    private @Nullable BadFile broken;

    /** A format's rows. */
    @FunctionalInterface
    public interface Parser {
        /** Fills the row with the next record, if there is one. */
        boolean next(Row row) throws IOException;
    }

    public RowBlocks(Parser parser, int blockChars) {
        this.parser = parser;
        this.blockChars = blockChars;
    }

    @Override
    public @Nullable Block next() throws IOException {
        List<Row> rows = new ArrayList<>();
        int chars = 0;
        try {
            while (!ended && chars < blockChars) {
                ended = !parser.next(scratch);
                if (!ended) {
                    rows.add(new Row(scratch));
                    chars += ROW_CHARS + scratch.length() + CELL_CHARS * scratch.size() + scratch.sourceChars();
                }
            }
        } catch (BadFile later) {
            // The rows above the break go first.
            broken = later;
            ended = true;
        }
        if (rows.isEmpty() && broken != null) {
            throw broken;
        }
        return rows.isEmpty() ? null : new Parsed(rows, chars);
    }

    private record Parsed(List<Row> rows, int chars) implements Block {
        @Override
        public Cursor open() {
            Iterator<Row> rest = rows.iterator();
            return row -> {
                boolean more = rest.hasNext();
                if (more) {
                    row.become(rest.next());
                }
                return more;
            };
        }
    }
}
