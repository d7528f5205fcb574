package io.lakeferry.read.format;

/** The bounds that keep memory small whatever a file holds. */
public final class Limits {
    /** The most characters in one record, and so in one field. */
    public static final int RECORD_CHARS = 4_000_000;

    public static final int COLUMNS = 5_000;

    public static final int FOOTER_ROWS = 100;

    /** The usual size of a block. Its characters stay below the size that G1 allocates slowly in a small heap. */
    public static final int BLOCK_CHARS = 192 * 1024;

    /** Bounds what a block of very short records can turn into, as when each is rejected with a reason. */
    public static final int BLOCK_ROWS = 8192;

    private Limits() {}
}
