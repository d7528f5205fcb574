package io.lakeferry.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The last loaded content of an address.
 *
 * @param action what its batch did to the table, as history has it
 * @param stamp what the source said of the file without reading it; while it stays, so does the content
 * @param head a digest of its first lines
 * @param records all records of the file, also those of an earlier, shorter version
 * @param rowsHash the same for files with the same rows, however they are packed
 */
public record LoadedFile(
        String address,
        String loadId,
        String action,
        String batchId,
        String stamp,
        long size,
        String sha256,
        String head,
        long records,
        String rowsHash) {
    /** The stamp of a file that Lakeferry has moved or deleted. Only the ledger has it. */
    static final String TAKEN_AWAY = "taken away";

    public boolean wasTakenAway() {
        return stamp.equals(TAKEN_AWAY);
    }

    public LoadedVersion version() {
        return new LoadedVersion(address, size, sha256, records, rowsHash);
    }

    /** The same file, as another load's. */
    public LoadedFile handedTo(String otherLoad) {
        return new LoadedFile(address, otherLoad, action, batchId, stamp, size, sha256, head, records, rowsHash);
    }

    /** From a row of the history table or of its cache, whose columns have the same names. No count reads as -1. */
    public static LoadedFile of(ResultSet row) throws SQLException {
        return new LoadedFile(
                row.getString("address"),
                row.getString("load_id"),
                row.getString("action"),
                row.getString("batch_id"),
                row.getString("stamp"),
                row.getLong("size"),
                row.getString("sha256"),
                row.getString("head"),
                row.getObject("records") == null ? -1 : row.getLong("records"),
                row.getString("rows_hash"));
    }
}
