package io.lakeferry.load;

import io.lakeferry.table.TableName;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;

/**
 * The names of one table's blobs: {@code TABLE-KEY-BATCH-…}. The key covers the history table's id, so that two
 * workspaces with the same table names can share a container.
 */
record BlobNames(TableName table, String historyId) {
    private static final int BATCH_DIGITS = 10;
    private static final String MANIFEST = "manifest.csv";

    String prefix() {
        // Spark passes over names that start with an underscore.
        String readable = table.table().replaceAll("[^a-z0-9_]", "").replaceFirst("^_+", "");
        UUID key = UUID.nameUUIDFromBytes((table + " " + historyId).getBytes(StandardCharsets.UTF_8));
        return (readable.isEmpty() ? "table" : StringUtils.left(readable, 40))
                + String.format(Locale.ROOT, "-%016x-", key.getMostSignificantBits());
    }

    String manifest(long batch) {
        return start(batch) + MANIFEST;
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
        String prefix = prefix();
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
