package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * The signed URLs of one answer, for one thread at a time. At a kilobyte or two each they would fill the heap, so they
 * lie in a temporary file that only this user can read.
 */
final class Links implements AutoCloseable {
    private record Place(long start, int length) {}

    private final Map<String, Place> files = new HashMap<>();
    private final Map<String, Place> vectors = new HashMap<>();
    private final Instant askedAt;
    private Instant expires = Instant.MAX;
    private @Nullable File name;
    private @Nullable RandomAccessFile spool;
    private long length;

    Links(Instant askedAt) {
        this.askedAt = askedAt;
    }

    void putFile(String id, String url) {
        files.put(id, write(url));
    }

    void putVector(String id, String url) {
        vectors.put(id, write(url));
    }

    Optional<String> file(String id) {
        return Optional.ofNullable(files.get(id)).map(this::read);
    }

    Optional<String> vector(String id) {
        return Optional.ofNullable(vectors.get(id)).map(this::read);
    }

    void expiresAt(long epochMillis) {
        expires = ObjectUtils.min(expires, Instant.ofEpochMilli(epochMillis));
    }

    /** Whether three quarters of their life have passed. If they came expired, the clocks disagree, and storage decides. */
    boolean areOld(Instant now) {
        return expires.isAfter(askedAt)
                && !expires.equals(Instant.MAX)
                && now.isAfter(expires.minus(Duration.between(askedAt, expires).dividedBy(4)));
    }

    private Place write(String url) {
        byte[] bytes = url.getBytes(StandardCharsets.UTF_8);
        try {
            if (spool == null) {
                name = Files.createTempFile("lakeferry-", ".urls").toFile();
                // Unlike a channel, this stays open when one of its users is interrupted.
                spool = new RandomAccessFile(name, "rw");
                // Where an open file can lose its name, even a killed process leaves nothing.
                FileUtils.deleteQuietly(name);
            }
            spool.write(bytes);
        } catch (IOException full) {
            throw failure(full);
        }
        length += bytes.length;
        return new Place(length - bytes.length, bytes.length);
    }

    private String read(Place place) {
        byte[] bytes = new byte[place.length()];
        try {
            Objects.requireNonNull(spool).seek(place.start());
            spool.readFully(bytes);
        } catch (IOException lost) {
            throw failure(lost);
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private static Failure failure(IOException cause) {
        return new Failure(
                "Cannot keep a table's list of files in " + FileUtils.getTempDirectoryPath() + ": "
                        + Causes.explain(cause) + ". Make room there, or set java.io.tmpdir.",
                cause);
    }

    @Override
    public void close() {
        files.clear();
        vectors.clear();
        IOUtils.closeQuietly(spool);
        FileUtils.deleteQuietly(name);
    }
}
