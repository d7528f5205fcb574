package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.source.Delivery.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes parts on several threads, only so far ahead of the one that takes them. */
final class FetchAhead implements AutoCloseable {
    /** Downloads that were begun and not yet taken. Two may be larger, so that one can follow while one is staged. */
    static final long BYTES = 512L << 20;

    static final int FILES_PER_THREAD = 8;

    private static final long POLL_MILLIS = 100;

    private final PartMaker maker;
    private final Deque<FileChange> waiting;
    private final Path folder;
    private final int mostFiles;
    private final StopSignal stop;
    private final ExecutorService threads;
    private final CompletionService<List<Part>> finished;
    private final Deque<Part> ready = new ArrayDeque<>();

    /** Holds all that is not yet handed over. */
    private final Path work;

    /** The listed size of each download that was begun and not yet taken. */
    private final IdentityHashMap<Future<List<Part>>, Long> begun = new IdentityHashMap<>();

    private long bytes;
    private int numbers;
    private @Nullable RuntimeException failure;

    FetchAhead(PartMaker maker, List<FileChange> changes, Path folder, int downloads, StopSignal stop) {
        this.maker = maker;
        this.folder = folder;
        this.stop = stop;
        waiting = new ArrayDeque<>(changes);
        mostFiles = downloads * FILES_PER_THREAD;
        try {
            work = Files.createTempDirectory(Files.createDirectories(folder), "shared-");
        } catch (IOException failed) {
            throw diskFailure(folder, failed);
        }
        threads = Executors.newFixedThreadPool(
                downloads,
                BasicThreadFactory.builder()
                        .namingPattern("lakeferry-download-%d")
                        .daemon(true)
                        .build());
        finished = new ExecutorCompletionService<>(threads);
    }

    static Failure diskFailure(Path folder, Throwable cause) {
        return new Failure(
                "Cannot keep a shared table's files in " + folder + ": " + Causes.explain(cause)
                        + ". Free some disk space and run again. Nothing is lost.",
                cause);
    }

    /** Once it has failed it always fails, so that the end is never reached without a file. */
    Optional<Part> next() {
        if (failure != null) {
            throw failure;
        }
        try {
            stop.check();
            begin();
            while (ready.isEmpty() && !begun.isEmpty()) {
                ready.addAll(take());
                begin();
            }
            return Optional.ofNullable(ready.poll()).map(this::handOver);
        } catch (RuntimeException failed) {
            failure = failed;
            throw failed;
        }
    }

    private void begin() {
        while (!waiting.isEmpty() && begun.size() < mostFiles) {
            long listed = waiting.element().file().size();
            // A removal need not state its size.
            long size = listed > 0 ? listed : BYTES / 4;
            if (begun.size() >= 2 && size > BYTES - bytes) {
                return;
            }
            FileChange change = waiting.remove();
            Path download = work.resolve(numbers++ + ".scratch");
            bytes += size;
            begun.put(finished.submit(() -> maker.parts(change, download)), size);
        }
    }

    private List<Part> take() {
        try {
            Future<List<Part>> done = null;
            while (done == null) {
                stop.check();
                done = finished.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
            bytes -= Objects.requireNonNull(begun.remove(done));
            return done.get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new Failure("Interrupted while fetching a shared table. Run again. Nothing is lost.", interrupted);
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            throw failed.getCause() instanceof RuntimeException cause ? cause : diskFailure(folder, failed);
        }
    }

    private Part handOver(Part part) {
        try {
            Path to = Files.move(part.file(), folder.resolve(work.getFileName() + "-" + numbers++ + ".parquet"));
            return new Part(to, part.rows(), part.layout(), part.values(), part.removes(), part.sourceBytes());
        } catch (IOException failed) {
            throw diskFailure(folder, failed);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            maker.close();
            FileUtils.deleteQuietly(work.toFile());
        }
    }
}
