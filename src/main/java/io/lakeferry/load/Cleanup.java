package io.lakeferry.load;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what no batch needs any more. A failure here loses nothing, and a later run tries again. */
final class Cleanup {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

    private final LoadServices services;
    private long doneUpTo;
    private long failedAt;

    Cleanup(LoadServices services) {
        this.services = services;
    }

    /**
     * Deletes the table's blobs of all batches in history. It lists them, and so finds those of crashed runs too.
     *
     * @return whether none is left
     */
    boolean upTo(Position at) {
        if (at.batch() == doneUpTo || at.batch() == failedAt) {
            return at.batch() == doneUpTo;
        }
        BlobNames blobs = at.blobs();
        try {
            deleteSpooled(blobs, at.batch());
            if (!services.keepStaged()) {
                services.stageRoutes()
                        .delete(services.stage().list(blobs.prefix()).stream()
                                .filter(name -> blobs.isUpTo(at.batch(), name))
                                .toList());
            }
            LOG.debug("Cleaned up {} to batch {}", blobs.prefix(), at.batch());
            doneUpTo = at.batch();
            return true;
        } catch (Failure | IOException failure) {
            LOG.warn("The rows are loaded, but the stage is not cleaned up yet. {}", Causes.explain(failure));
            failedAt = at.batch();
            return false;
        }
    }

    /** Deletes parts that no manifest names. */
    void discard(List<String> parts) {
        try {
            services.stageRoutes().delete(parts);
        } catch (Failure failure) {
            LOG.debug("Left unused parts for the next batch's clean-up", failure);
        }
    }

    private void deleteSpooled(BlobNames blobs, long batch) throws IOException {
        if (Files.notExists(services.spool())) {
            return;
        }
        long staleBefore = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
        try (Stream<Path> spooled = Files.list(services.spool())) {
            for (Path file : spooled.toList()) {
                // No batch accounts for a message's copy, or for a part of another table, that a killed process left.
                if (blobs.isUpTo(batch, file.getFileName().toString())
                        || file.toFile().lastModified() < staleBefore) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
