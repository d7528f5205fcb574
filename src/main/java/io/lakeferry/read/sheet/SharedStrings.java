package io.lakeferry.read.sheet;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Spool;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** The texts that cells refer to by number. They lie in temporary files, so that their size does not count in the heap. */
final class SharedStrings {
    static final SharedStrings NONE = new SharedStrings(CharBuffer.allocate(0), IntBuffer.allocate(0));

    private final CharBuffer chars;
    private final IntBuffer ends;

    private SharedStrings(CharBuffer chars, IntBuffer ends) {
        this.chars = chars;
        this.ends = ends;
    }

    static SharedStrings read(String name, Xml xml) throws IOException {
        try (FileChannel charFile = Spool.empty();
                FileChannel endFile = Spool.empty()) {
            OutputStream chars = new BufferedOutputStream(Channels.newOutputStream(charFile));
            DataOutputStream ends = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(endFile)));
            int length = 0;
            while (xml.next()) {
                if (xml.is("si")) {
                    String text = xml.richText();
                    length += text.length();
                    if (length + ends.size() / Character.BYTES > Limits.SHARED_CHARS) {
                        throw new BadFile(name + " has more than " + Limits.SHARED_CHARS
                                + " characters of different texts, which is the limit. Save it as CSV.");
                    }
                    // An encoder would replace half a surrogate pair.
                    ByteBuffer bytes = ByteBuffer.allocate(text.length() * Character.BYTES);
                    bytes.asCharBuffer().put(text.toCharArray());
                    chars.write(bytes.array());
                    ends.writeInt(length);
                }
            }
            chars.flush();
            ends.flush();
            return new SharedStrings(
                    mapped(charFile).asCharBuffer(), mapped(endFile).asIntBuffer());
        }
    }

    private static ByteBuffer mapped(FileChannel file) throws IOException {
        return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
    }

    boolean has(int index) {
        return index >= 0 && index < ends.limit();
    }

    void addTo(Row row, int index) {
        int start = index == 0 ? 0 : ends.get(index - 1);
        char[] text = new char[ends.get(index) - start];
        chars.get(start, text);
        row.addUnchecked(Row.Kind.STRING, text, 0, text.length);
    }
}
