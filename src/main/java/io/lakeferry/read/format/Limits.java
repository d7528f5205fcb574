package io.lakeferry.read.format;

/** The bounds that keep memory small whatever a file holds. */
public final class Limits {
    /** The most characters in one record, and so in one field. */
    public static final int RECORD_CHARS = 4_000_000;

    public static final int COLUMNS = 5_000;

    public static final int FOOTER_ROWS = 100;

    /** The latest rows together, which wait in memory in case they are the footer. */
    public static final int FOOTER_CHARS = 3 * RECORD_CHARS;

    /** The usual size of a block. Its characters stay below the size that G1 allocates slowly in a small heap. */
    public static final int BLOCK_CHARS = 192 * 1024;

    /** Bounds what a block of very short records can turn into, as when each is rejected with a reason. */
    public static final int BLOCK_ROWS = 8192;

    public static final int JSON_DEPTH = 500;

    public static final int JSON_KEY_CHARS = 2_000;

    /** Compression, archives and encryption, one inside another. */
    public static final int LAYERS = 8;

    /** The entries of all archives in a file together. */
    public static final int MEMBERS = 20_000;

    /** The columns of all tables in a file together. What each has shown is kept until the file ends. */
    public static final int MEMBER_COLUMNS = 200_000;

    /** How many times its own size a file may unpack to, once past {@link #FREE_EXPANSION_BYTES}. */
    public static final int EXPANSION = 1_000;

    public static final long FREE_EXPANSION_BYTES = 100_000_000;

    /** A workbook's shared texts are mapped into memory, and a mapping holds less than 2 GiB. */
    public static final int SHARED_CHARS = 1_000_000_000;

    /** A workbook's sheets, number formats and cell styles, each. Excel allows 65,490 styles. */
    public static final int WORKBOOK_ITEMS = 200_000;

    /** What a tar archive says about one entry: its name and attributes. */
    public static final int TAR_HEADER_BYTES = 1_000_000;

    private Limits() {}
}
