package io.lakeferry.load;

import io.lakeferry.table.TableName;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;

/**
 * The names of one table's blobs, {@code TABLE-KEY-BATCH-…}, and scratch tables. The key covers the history table's id, so that two
 * workspaces with the same table names can share a container.
 */
record BlobNames(TableName table, String historyId) {
    private static final int BATCH_DIGITS = 10;
    private static final String MANIFEST = "manifest.csv";

    String prefix() {
        // Spark passes over names that start with an underscore.
        String readable = table.table().replaceAll("[^a-z0-9_]", "").replaceFirst("^_+", "");

        return (readable.isEmpty() ? "table" : StringUtils.left(readable, 40)) + "-" + key() + "-";
    }

    private String key() {
        UUID key = UUID.nameUUIDFromBytes((table + " " + historyId).getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits(key.getMostSignificantBits());
    }

    String scratchPrefix() {
        return "lakeferry_scratch_" + key() + "_";
    }

    /** The batch's id keeps apart two processes that stage the same number. */
    String scratchTable(long batch, String batchId) {
        return (scratchPrefix() + number(batch) + batchId).replace('-', '_').toLowerCase(Locale.ROOT);
    }

    boolean isScratchUpTo(long batch, String name) {
        return isUpTo(batch, scratchPrefix(), name);
    }

    String manifest(long batch) {
        return start(batch) + MANIFEST;
    }

    static boolean isManifest(String name) {
        return name.endsWith(MANIFEST);
    }

    /** Whether the name is that of any table's manifest for this batch. */
    static boolean isManifest(long batch, String name) {
        return name.endsWith("-" + number(batch) + MANIFEST);
    }

    /** A name that was never used before. */
    String newPart(long batch, String extension) {
        return start(batch) + UUID.randomUUID().toString().replace("-", "") + extension;
    }

    /** Whether the name is one of this table's, of this batch or an earlier one. */
    boolean isUpTo(long batch, String name) {
        return isUpTo(batch, prefix(), name);
    }

    private static boolean isUpTo(long batch, String prefix, String name) {
        String number = StringUtils.mid(name, prefix.length(), BATCH_DIGITS);
        return name.startsWith(prefix) && StringUtils.isNumeric(number) && Long.parseLong(number) <= batch;
    }

    private String start(long batch) {
        return prefix() + number(batch);
    }

    private static String number(long batch) {
        return StringUtils.leftPad(Long.toString(batch), BATCH_DIGITS, '0') + "-";
    }
}
