package io.lakeferry.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.table.ColumnType;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** A staged value that is kept to be shown. Only the start of a long one is, so that memory stays bounded. */
final class Value {
    /** Holds any DOUBLE in plain digits. */
    static final int LONGEST = 400;

    private static final String MIDNIGHT = "0000-00-00 00:00:00";

    private Value() {}

    /** One byte more than is shown, which tells that there was more. */
    static byte[] keep(byte[] bytes, int from, int to) {
        return Arrays.copyOfRange(bytes, from, Math.min(to, from + LONGEST + 1));
    }

    /** As the table would hold it: a BigDecimal, a Boolean, or else a String. */
    static Object of(byte[] kept, ColumnType type) {
        String text = text(kept);
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> new BigDecimal(text).setScale(type.scale());
            case FLOAT, DOUBLE -> NumberUtils.isCreatable(text) ? new BigDecimal(text) : text;
            case DATE -> filled(text, Reading.DATE_LENGTH);
            case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(text);
            case STRING, OTHER -> text;
        };
    }

    private static String text(byte[] kept) {
        int length = Math.min(kept.length, LONGEST);
        // A byte that continues a character is no place to cut.
        while (length < kept.length && (kept[length] & 0xC0) == 0x80) {
            length--;
        }
        return new String(kept, 0, length, UTF_8).replace("\"\"", "\"") + (length < kept.length ? "..." : "");
    }

    private static String timestamp(String text) {
        String fraction = StringUtils.stripEnd(StringUtils.substringAfter(text, '.'), "0");
        return filled(text.replace('T', ' '), MIDNIGHT.length()) + (fraction.isEmpty() ? "" : "." + fraction);
    }

    private static String filled(String time, int length) {
        return (time + StringUtils.substring(MIDNIGHT, time.length())).substring(0, length);
    }
}
