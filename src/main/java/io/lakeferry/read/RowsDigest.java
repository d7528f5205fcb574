package io.lakeferry.read;

/**
 * Identifies a file's rows, whatever its name, encoding, line ends or compression.
 *
 * @param records the records below the header, loaded or not
 */
public record RowsDigest(long records, String hash) {}
