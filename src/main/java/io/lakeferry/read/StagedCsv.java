package io.lakeferry.read;

import io.lakeferry.read.text.TextFormat;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the one dialect that text is staged in: UTF-8, no header, commas, LF, and quotes doubled inside quotes. NULL
 * is an unquoted empty field, and empty text is {@code ""}.
 */
public final class StagedCsv {
    private byte[] bytes = new byte[256];
    private int length;

    /** Whole records as bytes. A null value is NULL. */
    public static byte[] write(List<? extends List<? extends @Nullable String>> records) {
        StagedCsv out = new StagedCsv();
        records.forEach(out::record);
        return Arrays.copyOf(out.bytes, out.length);
    }

    /** The records that {@link #write} was given. */
    public static List<List<@Nullable String>> parse(byte[] staged) {
        return TextFormat.parse(new String(staged, StandardCharsets.UTF_8));
    }

    void record(List<? extends @Nullable String> values) {
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            if (i > 0) {
                ascii(',');
            }
            if (value != null) {
                text(value.toCharArray(), 0, value.length());
            }
        }
        ascii('\n');
    }

    public void ascii(char c) {
        reserve(1);
        bytes[length++] = (byte) c;
    }

    /** Characters that are known to be ASCII and to need no quotes. */
    public void ascii(char[] chars, int from, int to) {
        reserve(to - from);
        byte[] target = bytes;
        int at = length;
        for (int i = from; i < to; i++) {
            target[at++] = (byte) chars[i];
        }
        length = at;
    }

    public void ascii(String text) {
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[length++] = (byte) text.charAt(i);
        }
    }

    /** A number that is not negative, padded with zeros to the width. */
    public void digits(int value, int width) {
        reserve(width);
        int rest = value;
        for (int i = length + width - 1; i >= length; i--) {
            bytes[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        length += width;
    }

    /** Any text, quoted where it must be. */
    public void text(char[] chars, int from, int to) {
        if (from == to || chars[from] == ' ' || chars[to - 1] == ' ') {
            quoted(chars, from, to);
            return;
        }
        reserve(to - from);
        byte[] target = bytes;
        int at = length;
        for (int i = from; i < to; i++) {
            char c = chars[i];
            if (c >= 0x80 || c < ' ' || c == ',' || c == '"') {
                quoted(chars, from, to);
                return;
            }
            target[at++] = (byte) c;
        }
        length = at;
    }

    private void quoted(char[] chars, int from, int to) {
        byte[] encoded = new String(chars, from, to - from).getBytes(StandardCharsets.UTF_8);
        reserve(encoded.length + (to - from) + 2);
        byte[] target = bytes;
        int at = length;
        target[at++] = '"';
        for (byte b : encoded) {
            target[at++] = b;
            if (b == '"') {
                target[at++] = b;
            }
        }
        target[at++] = '"';
        length = at;
    }

    int length() {
        return length;
    }

    void truncate(int newLength) {
        length = newLength;
    }

    void drainTo(RowSink sink) {
        if (length > 0) {
            sink.write(bytes, length);
            length = 0;
        }
    }

    void reserve(int more) {
        if (bytes.length - length < more) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, bytes.length + bytes.length / 2));
        }
    }
}
