package io.lakeferry.load;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of one batch on their way to the stage. Each is written to disk and uploaded while the next is written,
 * so that memory does not depend on their size. Closing deletes every part that was not kept.
 */
final class Uploads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Uploads.class);
    private static final int AT_ONCE = 4;

    /** Bounds the disk that waiting parts take when the link is slower than the reader. */
    private static final int MOST_WAITING = 5;

    /** Parts this small spend their time on round trips, so more of them go at once. */
    private static final int SMALL_PART = 1 << 20;

    private static final int SMALL_AT_ONCE = 16;

    /** A part that is being written. */
    record Part(String name, OutputStream out) {}

    private final LoadServices services;
    private final Position at;
    private final ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    private final ExecutorService smallThreads = Executors.newFixedThreadPool(SMALL_AT_ONCE);
    private final Deque<CompletableFuture<Void>> running = new ArrayDeque<>();
    private final List<Part> open = new ArrayList<>();
    private final List<String> unclaimed = new ArrayList<>();

    Uploads(LoadServices services, Position at) {
        this.services = services;
        this.at = at;
    }

    boolean goFar() {
        return services.stage().isRemote();
    }

    Part newPart(String extension) {
        String name = at.blobs().newPart(at.next(), extension);
        Part part;
        try {
            part = new Part(
                    name,
                    services.dryRun()
                            ? OutputStream.nullOutputStream()
                            : Files.newOutputStream(
                                    Files.createDirectories(services.spool()).resolve(name)));
        } catch (IOException unwritable) {
            throw cannotWrite(unwritable);
        }
        open.add(part);
        return part;
    }

    /** Uploads a finished part in the background. Throws if an earlier upload has failed. */
    void send(Part part) {
        try {
            part.out().close();
        } catch (IOException unwritable) {
            throw cannotWrite(unwritable);
        }
        open.remove(part);
        start(part.name(), services.stageRoutes()::upload);
    }

    /** Moves in a file for a scratch table, uploads it in the background, and gives its part's name. */
    String take(Path file, String extension) {
        String name = at.blobs().newPart(at.next(), extension);
        try {
            if (services.dryRun()) {
                Files.delete(file);
            } else {
                Files.move(file, spooled(name));
            }
        } catch (IOException unwritable) {
            throw cannotWrite(unwritable);
        }
        start(name, services.stageRoutes()::uploadBriefly);
        return name;
    }

    private void start(String name, BiConsumer<String, Path> route) {
        if (services.dryRun()) {
            return;
        }
        boolean small = spooled(name).toFile().length() <= SMALL_PART;
        unclaimed.add(name);
        running.add(CompletableFuture.runAsync(() -> upload(name, route), small ? smallThreads : threads));
        while (running.size() > (small ? 2 * SMALL_AT_ONCE : MOST_WAITING)
                || (!running.isEmpty() && running.getFirst().isDone())) {
            await(running.removeFirst());
        }
    }

    private void upload(String name, BiConsumer<String, Path> route) {
        try {
            route.accept(name, spooled(name));
            LOG.debug(
                    "Uploaded {}, {}", name, Words.bytes(spooled(name).toFile().length()));
        } finally {
            FileUtils.deleteQuietly(spooled(name).toFile());
        }
    }

    /** Drops a part that will not be finished. */
    void abandon(Part part) {
        open.remove(part);
        IOUtils.closeQuietly(part.out());
        FileUtils.deleteQuietly(spooled(part.name()).toFile());
    }

    /** Waits for every upload, and hands these parts over to a draft. */
    void keep(List<String> names) {
        services.operator().progress("Uploading", 0, 0);
        while (!running.isEmpty()) {
            await(running.removeFirst());
        }
        unclaimed.removeAll(Set.copyOf(names));
    }

    Failure cannotWrite(IOException cause) {
        return services.cannotWrite(cause);
    }

    private Path spooled(String name) {
        return services.spool().resolve(name);
    }

    private static void await(CompletableFuture<Void> upload) {
        try {
            upload.join();
        } catch (CompletionException failed) {
            throw Causes.find(failed, Failure.class).orElseGet(() -> new Failure(Causes.explain(failed), failed));
        }
    }

    @Override
    public void close() {
        List.copyOf(open).forEach(this::abandon);
        // An upload that ended after the delete would leave its blob behind.
        running.forEach(upload -> upload.exceptionally(failed -> null).join());
        threads.shutdown();
        smallThreads.shutdown();
        Cleanup.discard(services, unclaimed);
    }
}
