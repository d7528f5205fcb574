package io.lakeferry.read;

import io.lakeferry.read.format.Format;
import io.lakeferry.read.parquet.ParquetFormat;
import io.lakeferry.read.text.TextFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;

/** Picks a file's format by its content. */
final class AnyFormat implements Format {
    private final ReadOptions options;
    private final int blockChars;

    AnyFormat(ReadOptions options, int blockChars) {
        this.options = options;
        this.blockChars = blockChars;
    }

    @Override
    public void read(String name, InputStream in, Members members) throws IOException {
        PushbackInputStream bytes = new PushbackInputStream(in, Content.HEAD_BYTES);
        byte[] head = bytes.readNBytes(Content.HEAD_BYTES);
        bytes.unread(head);
        Content content = Content.of(head)
                .filter(found -> options.format() == null || !found.isText())
                .orElse(null);
        if (content != null && content.refusal() != null) {
            throw new BadFile(name + " is " + content.refusal());
        } else if (content == Content.PARQUET || options.format() == ReadOptions.Kind.PARQUET) {
            new ParquetFormat(options).read(name, bytes, members);
        } else if (content != null || (options.format() != null && options.format() != ReadOptions.Kind.CSV)) {
            throw new BadFile(name + " is not delimited text. Unpack it, or save it as CSV.");
        } else if (options.format() == null
                && options.encoding().equals(StandardCharsets.UTF_8)
                && Content.isBinary(head)) {
            throw new BadFile(name + " is binary data of no known format. If it is text, set encoding.");
        } else {
            new TextFormat(options, blockChars).read(name, bytes, members);
        }
    }
}
