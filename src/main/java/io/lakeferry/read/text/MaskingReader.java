package io.lakeferry.read.text;

import io.lakeferry.read.format.Decoded;
import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.IOUtils;

/** Replaces escaped characters and long delimiters by the single characters that {@link Dialect} names. */
final class MaskingReader extends Reader {
    private final Reader in;
    private final String delimiter;
    private final char quote;
    private final int escape;
    private final char[] buffer;
    private int position;
    private int length;
    private boolean ended;

    MaskingReader(Reader in, Dialect dialect) {
        this.in = in;
        delimiter = dialect.delimiter();
        quote = dialect.quoteChar();
        Character given = dialect.escape();
        escape = given == null ? -1 : given;
        buffer = new char[4096 + delimiter.length()];
    }

    @Override
    public int read(char[] target, int offset, int count) throws IOException {
        int done = 0;
        while (done < count && fill()) {
            target[offset + done++] = take();
        }
        return done == 0 && count > 0 ? -1 : done;
    }

    /** Keeps an escape and a whole delimiter in sight. */
    private boolean fill() throws IOException {
        if (!ended && length - position <= delimiter.length()) {
            length -= position;
            System.arraycopy(buffer, position, buffer, 0, length);
            position = 0;
            length += IOUtils.read(in, buffer, length, buffer.length - length);
            ended = length < buffer.length;
        }
        return position < length;
    }

    private char take() {
        if (delimiter.length() > 1 && skipDelimiter()) {
            return Dialect.LONG_DELIMITER;
        }
        char c = buffer[position++];
        if (c == escape && position < length) {
            if (buffer[position] == quote || buffer[position] == escape) {
                return buffer[position++] == quote ? Dialect.ESCAPED_QUOTE : Dialect.ESCAPED_ESCAPE;
            } else if (skipDelimiter()) {
                return Dialect.ESCAPED_DELIMITER;
            }
        }
        return Dialect.isMask(c) ? Decoded.UNDECODABLE : c;
    }

    private boolean skipDelimiter() {
        for (int i = 0; i < delimiter.length(); i++) {
            if (position + i == length || buffer[position + i] != delimiter.charAt(i)) {
                return false;
            }
        }
        position += delimiter.length();
        return true;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
