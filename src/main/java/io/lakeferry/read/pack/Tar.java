package io.lakeferry.read.pack;

import io.lakeferry.read.format.Limits;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** A tar archive. Its headers have checksums, and its files have none. */
public final class Tar {
    private static final int RECORD_BYTES = 512;

    private Tar() {}

    public static void read(Layer layer, InputStream in, Entries reader) throws IOException {
        Watched bytes = new Watched(layer, in);
        TarArchiveInputStream tar = new TarArchiveInputStream(bytes, "UTF-8");
        long end = 0;
        for (TarArchiveEntry entry = bytes.nextEntry(tar); entry != null; entry = bytes.nextEntry(tar)) {
            if (!entry.isCheckSumOK()) {
                throw layer.damaged("the checksum of an entry's header is wrong");
            }
            layer.countMembers(1);
            Layer member = layer.member(entry.getName());
            InputStream content = member.unpacked(() -> CloseShieldInputStream.wrap(tar));
            if (entry.isDirectory()) {
                reader.folder(member, content);
            } else {
                reader.read(member, entry.getName(), !entry.isLink() && !entry.isSymbolicLink(), content);
            }
            end = bytes.count;
        }
        IOUtils.consume(bytes);
        // The library takes a file that stops between entries for a whole one.
        if (bytes.count < end + Math.floorMod(-end, RECORD_BYTES) + 2 * RECORD_BYTES) {
            throw layer.damaged("its end mark is missing");
        } else if (bytes.filled > end) {
            throw layer.damaged("more follows its last entry");
        }
        reader.finish();
    }

    private static final class Watched extends InputStream {
        private final Layer layer;
        private final InputStream in;
        private long headerLimit = Long.MAX_VALUE;
        long count;

        /** The count after the last byte that was not zero. */
        long filled;

        Watched(Layer layer, InputStream in) {
            this.layer = layer;
            this.in = in;
        }

        /** The library holds a header in memory, however long it claims to be. */
        @Nullable
        TarArchiveEntry nextEntry(TarArchiveInputStream tar) {
            headerLimit = count + Limits.TAR_HEADER_BYTES;
            TarArchiveEntry entry = layer.attempt(tar::getNextEntry);
            headerLimit = Long.MAX_VALUE;
            return entry;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = in.read(bytes, offset, length);
            int last = read;
            while (last > 0 && bytes[offset + last - 1] == 0) {
                last--;
            }
            filled = last > 0 ? count + last : filled;
            count += Math.max(read, 0);
            if (count > headerLimit) {
                throw layer.damaged(
                        "an entry's header is longer than the limit of " + Limits.TAR_HEADER_BYTES + " bytes");
            }
            return read;
        }
    }
}
