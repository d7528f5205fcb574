package io.lakeferry.source.sharing.client;

/**
 * Where the positions of a file's deleted rows are. {@link FileListing#deletionVector} fetches them.
 *
 * @param content the vector in Z85 if it is inline, and else the id of its file
 * @param cardinality how many rows it marks
 */
public record DeletionVector(boolean isInline, String content, long offset, int sizeInBytes, long cardinality) {}
