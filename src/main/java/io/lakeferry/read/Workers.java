package io.lakeferry.read;

import io.lakeferry.failure.Failure;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The threads that check blocks, shared by all readers. They start with the first big file, and end when idle. */
final class Workers {
    /** One thread cuts and compresses for all of them, so more would only wait and hold memory. */
    private static final int THREADS = Math.min(Runtime.getRuntime().availableProcessors(), 16);

    /** The most blocks that one reader has under way. */
    static final int BACKLOG = THREADS * 2 + 2;

    private static final ThreadPoolExecutor POOL = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            BasicThreadFactory.builder()
                    .namingPattern("lakeferry-read-%d")
                    .daemon(true)
                    .build());

    static {
        POOL.allowCoreThreadTimeOut(true);
    }

    private Workers() {}

    static <T> Future<T> start(Supplier<T> work) {
        return POOL.submit(work::get);
    }

    static <T> T await(Future<T> work) {
        try {
            return work.get();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new Failure("Reading was interrupted.", stopped);
        } catch (ExecutionException failed) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(failed.getCause(), failed));
        }
    }
}
