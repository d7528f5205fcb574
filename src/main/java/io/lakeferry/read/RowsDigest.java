package io.lakeferry.read;

import org.apache.commons.lang3.StringUtils;

/**
 * Identifies a file's rows, whatever its name, encoding, line ends or compression.
 *
 * @param records the records below the header, loaded or not
 */
public record RowsDigest(long records, String hash) {
    /** In a hash, what follows this mark stands for the values of addColumns. */
    static final String ADDED = "+";

    /** The part of a hash that stands for the values of addColumns. */
    public static String addedIn(String hash) {
        return StringUtils.substringAfter(hash, ADDED);
    }

    /** The digest of what the file itself holds, which a change of addColumns leaves as it is. */
    RowsDigest ofContent() {
        return new RowsDigest(records, StringUtils.substringBefore(hash, ADDED));
    }
}
