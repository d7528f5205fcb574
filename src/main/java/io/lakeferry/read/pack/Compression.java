package io.lakeferry.read.pack;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.tukaani.xz.XZInputStream;

/** Compressed streams, also several in a row. Anything else after the last one is damage. */
public enum Compression {
    GZIP {
        @Override
        InputStream open(InputStream in) throws IOException {
            // Unlike the JDK's, this one notices bytes after the last member.
            return GzipCompressorInputStream.builder()
                    .setInputStream(in)
                    .setDecompressConcatenated(true)
                    .get();
        }
    },
    ZSTD {
        @Override
        InputStream open(InputStream in) throws IOException {
            return new ZstdInputStreamNoFinalizer(in);
        }
    },
    BZIP2 {
        @Override
        InputStream open(InputStream in) throws IOException {
            return new BZip2CompressorInputStream(in, true);
        }
    },
    XZ {
        /** Above the 65 MiB that xz -9 needs. */
        private static final int MEMORY_KIB = 80 * 1024;

        @Override
        InputStream open(InputStream in) throws IOException {
            return new XZInputStream(in, MEMORY_KIB);
        }
    };

    abstract InputStream open(InputStream in) throws IOException;

    public void read(Layer layer, InputStream in, Layer.Reader inner) throws IOException {
        Layer content = layer.content();
        try (InputStream bytes = content.unpacked(() -> open(Streams.buffered(CloseShieldInputStream.wrap(in))))) {
            Streams.readWhole(content, bytes, inner);
        }
    }
}
