package io.lakeferry.read;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Packs test files. Content is text or bytes. */
final class Packing {
    private Packing() {}

    static byte[] bytes(Object content) {
        return content instanceof byte[] bytes ? bytes : content.toString().getBytes(StandardCharsets.UTF_8);
    }

    static byte[] joined(Object first, Object second) {
        return ArrayUtils.addAll(bytes(first), bytes(second));
    }

    static OutputStream compressing(String extension, OutputStream out) throws IOException {
        return switch (extension) {
            case "gz" -> new GZIPOutputStream(out);
            case "zst" -> new ZstdOutputStream(out).setChecksum(true);
            case "bz2" -> new BZip2CompressorOutputStream(out);
            case "xz" -> new XZOutputStream(out, new LZMA2Options(1));
            default -> throw new IllegalArgumentException(extension);
        };
    }

    /** An archive gets one entry, named m.csv. */
    static byte[] pack(String extension, Object content) throws IOException {
        if (extension.equals("zip") || extension.equals("tar")) {
            return archive(extension, "m.csv", content);
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = compressing(extension, packed)) {
            out.write(bytes(content));
        }
        return packed.toByteArray();
    }

    /** Paths and contents, in turn. */
    static byte[] archive(String extension, Object... entries) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out =
                extension.equals("zip") ? new ZipOutputStream(packed) : new TarArchiveOutputStream(packed)) {
            for (int i = 0; i < entries.length; i += 2) {
                byte[] content = bytes(entries[i + 1]);
                if (out instanceof TarArchiveOutputStream tar) {
                    TarArchiveEntry entry = new TarArchiveEntry(entries[i].toString());
                    entry.setSize(content.length);
                    entry.setModTime(0);
                    tar.putArchiveEntry(entry);
                    tar.write(content);
                    tar.closeArchiveEntry();
                } else {
                    ZipEntry entry = new ZipEntry(entries[i].toString());
                    entry.setTime(1_700_000_000_000L);
                    ((ZipOutputStream) out).putNextEntry(entry);
                    out.write(content);
                }
            }
        }
        return packed.toByteArray();
    }
}
