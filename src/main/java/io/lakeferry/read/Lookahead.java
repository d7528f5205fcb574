package io.lakeferry.read;

import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Row;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the latest rows back until it is known that they are not the file's last, which may be a footer or totals. Blank
 * rows are counted, and in a table of one column those above a value are passed on as NULL.
 */
final class Lookahead {
    /** A row that is not blank, and how many blank ones stand right above it. */
    record Held(Row row, long blanksAbove) {}

    private final Records records;
    private final int depth;
    private final boolean blanksAreRows;
    private final Consumer<Row> next;
    private final Deque<Held> held = new ArrayDeque<>();
    private long heldChars;
    private long blanksBelow;
    private long blanksPassed;
    private boolean released;

    /** Only in a block's own lookahead: its first row, whose blanks above may have begun in the block before. */
    private @Nullable Held first;

    Lookahead(Records records, int depth, boolean blanksAreRows, Consumer<Row> next) {
        this.records = records;
        this.depth = depth;
        this.blanksAreRows = blanksAreRows;
        this.next = next;
    }

    /** With keepFirst, the first row waits for {@link #join}. */
    void walk(Block block, boolean keepFirst) {
        Block.Cursor cursor = block.open();
        Row row = new Row();
        while (cursor.next(row)) {
            if (records.isBlank(row)) {
                blanksBelow++;
            } else if (keepFirst && first == null) {
                first = new Held(row, blanksBelow);
                blanksBelow = 0;
                row = new Row();
            } else {
                Row spare = hold(row, 0);
                row = spare == null ? new Row() : spare;
            }
        }
    }

    /** Goes on past a block that another thread walked. The action takes in the rows that it passed on there. */
    void join(Lookahead block, Runnable passedRows) {
        if (block.first != null) {
            hold(block.first.row(), block.first.blanksAbove());
        }
        if (block.released) {
            releaseAllBut(0);
            passedRows.run();
        }
        block.held.forEach(row -> hold(row.row(), row.blanksAbove()));
        blanksBelow += block.blanksBelow;
        blanksPassed += block.blanksPassed;
    }

    void releaseAllBut(int count) {
        while (held.size() > count) {
            release();
        }
    }

    List<Held> held() {
        return List.copyOf(held);
    }

    /** The blank rows above the rows passed on. */
    long blanksPassed() {
        return blanksPassed;
    }

    long blanksLeft() {
        return blanksBelow + held.stream().mapToLong(Held::blanksAbove).sum();
    }

    /** Returns a row that is free to be filled again, if there is one. */
    private @Nullable Row hold(Row row, long moreBlanks) {
        held.add(new Held(row, blanksBelow + moreBlanks));
        heldChars += row.length();
        blanksBelow = 0;
        Row spare = held.size() > depth ? release() : null;
        if (heldChars > Limits.FOOTER_CHARS) {
            throw BadFile.at(
                    records.name(),
                    row.line(),
                    "the rows that skipFooter holds back are longer than the limit of " + Limits.FOOTER_CHARS
                            + " characters together. Lower skipFooter, or remove the footer from the file.");
        }
        return spare;
    }

    private Row release() {
        Held oldest = held.remove();
        heldChars -= oldest.row().length();
        released = true;
        blanksPassed += oldest.blanksAbove();
        for (long above = blanksAreRows ? oldest.blanksAbove() : 0; above > 0; above--) {
            Row blank = new Row();
            blank.begin(oldest.row().line() - above);
            next.accept(blank);
        }
        next.accept(oldest.row());
        return oldest.row();
    }
}
