package io.lakeferry.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The last loaded content of an address.
 *
 * @param stamp what the source said of the file without reading it; while it stays, so does the content
 * @param head a digest of its first lines
 * @param records all records of the file, also those of an earlier, shorter version
 * @param rowsHash the same for files with the same rows, however they are packed
 */
public record LoadedFile(
        String address,
        String loadId,
        String batchId,
        String stamp,
        long size,
        String sha256,
        String head,
        long records,
        String rowsHash) {
    /** From a row of the history table or of its cache, whose columns have the same names. No count reads as -1. */
    public static LoadedFile of(ResultSet row) throws SQLException {
        return new LoadedFile(
                row.getString("address"),
                row.getString("load_id"),
                row.getString("batch_id"),
                row.getString("stamp"),
                row.getLong("size"),
                row.getString("sha256"),
                row.getString("head"),
                row.getObject("records") == null ? -1 : row.getLong("records"),
                row.getString("rows_hash"));
    }
}
