package io.lakeferry.read;

import java.util.List;
import java.util.Map;

/**
 * What one file gave.
 *
 * @param rows the rows staged
 * @param notes what was skipped, and the table's columns that the file lacks
 * @param choices the options, in a stable order, that spell out the layout found; of an archive, those that all of its
 *     tables share
 */
public record FileResult(
        long rows,
        long rejected,
        RowsDigest digest,
        List<Mapping> mapping,
        List<String> notes,
        Map<String, String> choices) {
    /** A field as the file names it, and the column that it fills. */
    public record Mapping(String field, String column) {}
}
