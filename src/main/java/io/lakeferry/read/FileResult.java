package io.lakeferry.read;

import java.util.List;

/**
 * What one file gave.
 *
 * @param rows the rows staged
 * @param notes what was skipped, and the table's columns that the file lacks
 */
public record FileResult(long rows, long rejected, RowsDigest digest, List<Mapping> mapping, List<String> notes) {
    /** A field as the file names it, and the column that it fills. */
    public record Mapping(String field, String column) {}
}
