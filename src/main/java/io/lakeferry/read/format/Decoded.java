package io.lakeferry.read.format;

import io.lakeferry.read.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Bytes as text. Those that are not text are marked, so that whoever counts the lines can name theirs. */
public record Decoded(Reader text, Charset charset) {
    /** Half a surrogate pair never comes from valid bytes. */
    public static final char UNDECODABLE = '\uDFFF';

    /** A byte-order mark overrules the given character set. */
    public static Decoded of(InputStream in, Charset given) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : given;
        return new Decoded(
                new InputStreamReader(
                        bytes,
                        charset.newDecoder()
                                .onMalformedInput(CodingErrorAction.REPLACE)
                                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                                .replaceWith(String.valueOf(UNDECODABLE))),
                charset);
    }

    public static boolean isUndecodable(char[] chars, int start, int at) {
        return chars[at] == UNDECODABLE && (at == start || !Character.isHighSurrogate(chars[at - 1]));
    }

    public static BadFile refusal(String name, long line, Charset charset) {
        return BadFile.at(
                name,
                line,
                "the bytes are not " + charset.name()
                        + " text. Set encoding to the file's character set, such as encoding=windows-1252.");
    }
}
