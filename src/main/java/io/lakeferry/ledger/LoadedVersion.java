package io.lakeferry.ledger;

/** Content that was loaded from an address at some time. The fields are those of {@link LoadedFile}. */
public record LoadedVersion(String address, long size, String sha256, long records, String rowsHash) {}
