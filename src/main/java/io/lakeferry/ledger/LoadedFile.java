package io.lakeferry.ledger;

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
        String rowsHash) {}
