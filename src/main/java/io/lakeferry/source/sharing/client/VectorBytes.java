package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Failure;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.commons.lang3.StringUtils;

/** Takes a deletion vector out of the two wrappings that it travels in. */
final class VectorBytes {
    /** In a file, its length stands before it and its checksum after it. */
    static final int FRAME = 2 * Integer.BYTES;

    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
    private static final int GROUP = 5;

    private VectorBytes() {}

    static byte[] inline(String name, DeletionVector vector) {
        String text = vector.content();
        ByteBuffer bytes = ByteBuffer.allocate(text.length() / GROUP * Integer.BYTES);
        if (text.length() % GROUP != 0
                || bytes.capacity() < vector.sizeInBytes()
                || !StringUtils.containsOnly(text, Z85)) {
            throw damaged(name);
        }
        for (int start = 0; start < text.length(); start += GROUP) {
            // Writers in Rust mark each byte that the last group lacks by a #, with which no whole group can start.
            String digits = StringUtils.stripStart(text.substring(start, start + GROUP), "#");
            int value = digits.chars().reduce(0, (sum, digit) -> sum * Z85.length() + Z85.indexOf(digit));
            bytes.putInt(value << (Byte.SIZE * (GROUP - digits.length())));
        }
        return Arrays.copyOf(bytes.array(), vector.sizeInBytes());
    }

    static byte[] framed(String name, byte[] frame) {
        byte[] vector = Arrays.copyOfRange(frame, Integer.BYTES, frame.length - Integer.BYTES);
        CRC32 checksum = new CRC32();
        checksum.update(vector);
        ByteBuffer stated = ByteBuffer.wrap(frame);
        if (stated.getInt(0) != vector.length
                || stated.getInt(frame.length - Integer.BYTES) != (int) checksum.getValue()) {
            throw damaged(name);
        }
        return vector;
    }

    private static Failure damaged(String name) {
        return new Failure("Cannot read " + name + ": it is damaged. Tell the provider.");
    }
}
