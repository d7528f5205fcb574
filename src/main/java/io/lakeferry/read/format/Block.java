package io.lakeferry.read.format;

/** Consecutive records, within the sizes in {@link Limits}. Any thread may walk them, any number of times. */
public interface Block {
    Cursor open();

    /** Roughly the characters held. A block much larger than usual is checked with no other in memory. */
    int chars();

    /** One walk over a block. */
    @FunctionalInterface
    interface Cursor {
        /** Fills the row with the next record, if there is one. */
        boolean next(Row row);
    }
}
