package io.lakeferry.read.pack;

import io.lakeferry.read.BadFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;

/** What all kinds of packing do with their streams. */
final class Streams {
    private static final int BUFFER_BYTES = 32 * 1024;

    /** Far enough to reach the checksum of most files, and near enough to keep a refusal quick. */
    private static final int SEARCH_BYTES = 16 * 1024 * 1024;

    private Streams() {}

    static InputStream buffered(InputStream in) {
        return new BufferedInputStream(in, BUFFER_BYTES);
    }

    /** Checksums stand at the end, so that much is read whatever the reader needed. */
    static void readWhole(Layer layer, InputStream in, Layer.Reader reader) throws IOException {
        try {
            reader.read(layer, in);
        } catch (BadFile bad) {
            // Damage shows as bad rows before it shows as a wrong checksum, which is then the better message.
            IOUtils.skip(in, SEARCH_BYTES);
            throw bad;
        }
        IOUtils.consume(in);
    }
}
