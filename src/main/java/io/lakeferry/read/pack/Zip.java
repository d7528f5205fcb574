package io.lakeferry.read.pack;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.format.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;

/** A zip file whose central directory has been checked. An entry's checksum is checked when it is read to its end. */
public final class Zip implements Closeable {
    private static final int END_MARK = 0x06054B50;
    private static final int END_BYTES = 22;
    private static final int LOCATOR_MARK = 0x07064B50;
    private static final int LOCATOR_BYTES = 20;
    private static final int LONGEST_COMMENT = 0xFFFF;
    private static final int NAME_LENGTH_AT = 26;
    private static final int NAME_AT = 30;

    private final Layer layer;
    private final FileChannel file;
    private final ZipFile zip;
    private final List<ZipArchiveEntry> entries;

    private Zip(Layer layer, FileChannel file) throws IOException {
        this.layer = layer;
        this.file = file;
        long count = layer.attempt(() -> declaredEntries(layer, file));
        layer.countMembers(count);
        zip = layer.attempt(() -> ZipFile.builder().setSeekableByteChannel(file).get());
        entries = Collections.list(zip.getEntriesInPhysicalOrder());
        if (entries.size() != count
                || (count > 0
                        ? entries.get(0).getLocalHeaderOffset() != 0
                        : file.size() > END_BYTES + LONGEST_COMMENT)) {
            throw layer.damaged("its directory does not list all that it holds");
        }
    }

    public static Zip open(Layer layer, InputStream in) throws IOException {
        FileChannel file = Spool.of(in);
        try {
            return new Zip(layer, file);
        } catch (IOException | RuntimeException failed) {
            file.close();
            throw failed;
        }
    }

    /** The library neither tells this number nor minds bytes after the directory, and it holds all entries in memory. */
    private static long declaredEntries(Layer layer, FileChannel file) throws IOException {
        int size = (int) Math.min(file.size(), LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
        ByteBuffer tail = read(file, file.size() - size, size);
        for (int at = size - END_BYTES; at >= 0; at--) {
            if (tail.getInt(at) == END_MARK && at + END_BYTES + tail.getChar(at + 20) == size) {
                boolean zip64 = at >= LOCATOR_BYTES && tail.getInt(at - LOCATOR_BYTES) == LOCATOR_MARK;
                return zip64
                        ? read(file, tail.getLong(at - 12) + 32, Long.BYTES).getLong(0)
                        : tail.getChar(at + 10);
            }
        }
        throw layer.damaged("it does not end with a zip directory");
    }

    private static ByteBuffer read(FileChannel file, long position, int size) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        IOUtils.readFully(file.position(position), bytes);
        return bytes;
    }

    /** The entry with this path, in any case. */
    public Optional<InputStream> open(String path) {
        return find(path).map(entry -> open(layer.content(), entry));
    }

    public boolean has(String path) {
        return find(path).isPresent();
    }

    private Optional<ZipArchiveEntry> find(String path) {
        return entries.stream()
                .filter(entry -> entry.getName().equalsIgnoreCase(path))
                .findFirst();
    }

    public void read(Entries reader) throws IOException {
        for (ZipArchiveEntry entry : entries) {
            // No checksum covers a name, and a damaged one could pass for that of a hidden file.
            if (!Arrays.equals(entry.getRawName(), layer.attempt(() -> localName(entry)))) {
                throw layer.damaged("its directory has another name for " + Shown.value(entry.getName()));
            }
            Layer member = layer.member(entry.getName());
            try (InputStream in = open(member, entry)) {
                if (entry.isDirectory()) {
                    reader.folder(member, in);
                } else {
                    reader.read(member, entry.getName(), !entry.isUnixSymlink(), in);
                }
            }
        }
        reader.finish();
    }

    private byte[] localName(ZipArchiveEntry entry) throws IOException {
        long header = entry.getLocalHeaderOffset();
        int length = read(file, header + NAME_LENGTH_AT, Character.BYTES).getChar(0);
        return read(file, header + NAME_AT, length).array();
    }

    private InputStream open(Layer member, ZipArchiveEntry entry) {
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            throw new BadFile(layer.name()
                    + " is a zip archive with a password. Unpack it, or have it encrypted with PGP instead.");
        } else if (!zip.canReadEntryData(entry)) {
            throw new BadFile(layer.name() + ": " + Shown.value(entry.getName())
                    + " is packed by a method that cannot be read. Pack it again with Deflate.");
        }
        return member.unpacked(() -> new CheckedInputStream(zip.getInputStream(entry), new CRC32()) {
            @Override
            public int read(byte[] bytes, int offset, int count) throws IOException {
                int read = super.read(bytes, offset, count);
                if (read < 0 && getChecksum().getValue() != entry.getCrc()) {
                    throw member.damaged("its checksum is wrong");
                }
                return read;
            }
        });
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
