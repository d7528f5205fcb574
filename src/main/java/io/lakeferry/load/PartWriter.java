package io.lakeferry.load;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.lakeferry.read.RowSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Packs the staged records of a batch's files into compressed parts. A small file joins a shared part only once it is
 * wholly checked. A big one gets parts of its own, which upload while it is read and are dropped if it fails.
 */
final class PartWriter implements RowSink, AutoCloseable {
    private static final int SMALL_FILE = 4 << 20;

    /** Before compression. The warehouse reads a part with one thread, so several smaller ones load faster. */
    private static final long PART_BYTES = 32 << 20;

    /** Parts double in size this often, so that a batch stays within COPY's limit on files up to many terabytes. */
    private static final int PARTS_PER_SIZE = 64;

    private static final int GROWING_PARTS = 3;

    /** Higher levels gain a few percent, for twice the time. */
    private static final int REMOTE_LEVEL = 1;

    /** Hardly more than a checksum, since a disk takes the bytes faster than a core compresses them. */
    private static final int LOCAL_LEVEL = -5000;

    private final Uploads uploads;
    private final ByteArrayOutputStream unchecked = new ByteArrayOutputStream();
    private final Series shared = new Series();
    private final List<String> kept = new ArrayList<>();
    private @Nullable Series own;
    private int partsStarted;

    PartWriter(Uploads uploads) {
        this.uploads = uploads;
    }

    @Override
    public void write(byte[] bytes, int length) {
        if (own == null && unchecked.size() + length <= SMALL_FILE) {
            unchecked.write(bytes, 0, length);
            return;
        } else if (own == null) {
            own = new Series();
            moveUncheckedTo(own);
        }
        own.write(bytes, length);
    }

    /** The current file is good. */
    void keepFile() {
        if (own == null) {
            moveUncheckedTo(shared);
        } else {
            kept.addAll(own.finish());
            own = null;
        }
    }

    void dropFile() {
        unchecked.reset();
        if (own != null) {
            own.abandon();
            own = null;
        }
    }

    int partsStarted() {
        return partsStarted;
    }

    /** The parts of all kept files. */
    List<String> finish() {
        kept.addAll(shared.finish());
        return List.copyOf(kept);
    }

    @Override
    public void close() {
        dropFile();
        shared.abandon();
    }

    private void moveUncheckedTo(Series series) {
        if (unchecked.size() > 0) {
            series.write(unchecked.toByteArray(), unchecked.size());
            unchecked.reset();
        }
    }

    private record OpenPart(Uploads.Part part, ZstdOutputStreamNoFinalizer compressor) {}

    /** Parts that follow one another, each ending between records. */
    private final class Series {
        private final List<String> names = new ArrayList<>();
        private @Nullable OpenPart open;
        private long written;

        void write(byte[] bytes, int length) {
            try {
                if (open == null) {
                    open = start();
                }
                open.compressor().write(bytes, 0, length);
            } catch (IOException unwritable) {
                throw uploads.cannotWrite(unwritable);
            }
            written += length;
            if (written >= fullSize()) {
                send();
            }
        }

        /** The first parts are smaller, so that the link has work early. */
        private long fullSize() {
            return partsStarted <= GROWING_PARTS
                    ? PART_BYTES >> (GROWING_PARTS + 1 - partsStarted)
                    : PART_BYTES << (partsStarted / PARTS_PER_SIZE);
        }

        List<String> finish() {
            send();
            return names;
        }

        void abandon() {
            if (open != null) {
                IOUtils.closeQuietly(open.compressor());
                uploads.abandon(open.part());
                open = null;
            }
        }

        private OpenPart start() throws IOException {
            Uploads.Part part = uploads.newPart(".csv.zst");
            partsStarted++;
            written = 0;
            int level = uploads.goFar() ? REMOTE_LEVEL : LOCAL_LEVEL;
            // The checksum makes a damaged blob fail its COPY.
            return new OpenPart(
                    part,
                    new ZstdOutputStreamNoFinalizer(part.out(), RecyclingBufferPool.INSTANCE, level).setChecksum(true));
        }

        private void send() {
            if (open == null) {
                return;
            }
            try {
                open.compressor().close();
                uploads.send(open.part());
            } catch (IOException unwritable) {
                throw uploads.cannotWrite(unwritable);
            }
            names.add(open.part().name());
            open = null;
        }
    }
}
