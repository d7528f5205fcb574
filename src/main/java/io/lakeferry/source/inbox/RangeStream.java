package io.lakeferry.source.inbox;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A remote file, fetched range by range. The further it is read, the more ranges are fetched ahead of the reader. */
final class RangeStream extends InputStream {
    /** A download that breaks off costs one range at most. Each is held in memory. */
    static final int RANGE_BYTES = 2 << 20;

    static final int MOST_AHEAD = 6;

    /** So a look at a file's first lines, and the many small files that download at once, fetch nothing ahead. */
    private static final int RANGES_READ_PER_RANGE_AHEAD = 4;

    private static final Executor THREADS = Executors.newCachedThreadPool(
            BasicThreadFactory.builder().namingPattern("range-%d").daemon(true).build());

    interface Ranges {
        byte[] fetch(long offset, int length) throws IOException;
    }

    private final long size;
    private final Ranges ranges;
    private final Deque<FutureTask<byte[]>> underWay = new ArrayDeque<>();
    private ByteArrayInputStream range = new ByteArrayInputStream(new byte[0]);
    private long askedUpTo;
    private long rangesRead;

    RangeStream(long size, Ranges ranges) {
        this.size = size;
        this.ranges = ranges;
    }

    @Override
    public int read() throws IOException {
        return filled().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : filled().read(into, offset, length);
    }

    private InputStream filled() throws IOException {
        if (range.available() == 0) {
            long ahead = Math.min(MOST_AHEAD, rangesRead / RANGES_READ_PER_RANGE_AHEAD);
            while (askedUpTo < size && underWay.size() <= ahead) {
                ask(ahead == 0 ? Runnable::run : THREADS);
            }
            if (!underWay.isEmpty()) {
                // A range that failed stays first, so that no later read passes over it.
                range = new ByteArrayInputStream(await(underWay.element()));
                underWay.remove();
                rangesRead++;
            }
        }
        return range;
    }

    private void ask(Executor thread) {
        long offset = askedUpTo;
        int length = (int) Math.min(RANGE_BYTES, size - offset);
        askedUpTo += length;
        FutureTask<byte[]> task = new FutureTask<>(() -> ranges.fetch(offset, length));
        underWay.add(task);
        thread.execute(task);
    }

    private static byte[] await(FutureTask<byte[]> task) throws IOException {
        try {
            return task.get();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the download was interrupted");
        } catch (ExecutionException failed) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(failed.getCause(), failed));
        }
    }
}
