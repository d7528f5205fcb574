package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The manifests in the stage. Between a batch's COPY and its rows in history, only the manifest says that it may have
 * landed. So each has a copy in the spool, from which it is put back if someone deletes or damages it.
 */
record Manifests(LoadServices services) {
    private static final Logger LOG = LoggerFactory.getLogger(Manifests.class);

    /** Whether this one became the manifest of the batch after the position. */
    boolean createIfAbsent(Position at, Manifest manifest) {
        byte[] content = ManifestFormat.write(manifest);
        boolean created = services.stage().createIfAbsent(name(at), content);
        if (created) {
            keepCopy(name(at), content);
        }
        return created;
    }

    /** That of the batch after the position, if one is sealed. */
    Optional<Manifest> after(Position at) {
        if (at.historyId() == null) {
            return Optional.empty();
        }
        String name = name(at);
        Optional<byte[]> copy = readCopy(name);
        if (copy.isEmpty()) {
            return adopt(name);
        } else if (!isStaged(name, copy.get())) {
            putBack(name, copy.get());
        }
        return Optional.of(ManifestFormat.read(name, copy.get()));
    }

    /** Makes the stage agree with the copy, for history to read. Throws if another process has finished the batch. */
    void mend(Position at) {
        String name = name(at);
        Optional<byte[]> copy = readCopy(name);
        if (copy.isEmpty()) {
            adopt(name);
        } else if (!isStaged(name, copy.get())) {
            if (new History(services, at.name()).advance(at).batch() != at.batch()) {
                throw new Failure("Another process has finished batch " + at.next() + " of " + at.name() + ".");
            }
            putBack(name, copy.get());
        }
    }

    private Optional<Manifest> adopt(String name) {
        return services.stage().read(name).map(content -> {
            // Throws for a damaged one, which must not come back after the user has deleted it.
            Manifest manifest = ManifestFormat.read(name, content);
            keepCopy(name, content);
            return manifest;
        });
    }

    private boolean isStaged(String name, byte[] copy) {
        return services.stage()
                .read(name)
                .filter(content -> Arrays.equals(content, copy))
                .isPresent();
    }

    /** Another process may just have finished the batch. COPY then knows the name, and clean-up takes it again. */
    private void putBack(String name, byte[] copy) {
        LOG.info("Putting back {}, which is missing from the stage or has changed", name);
        if (!services.stage().createIfAbsent(name, copy) && !isStaged(name, copy)) {
            services.stageRoutes().delete(List.of(name));
            services.stage().createIfAbsent(name, copy);
        }
    }

    private static String name(Position at) {
        return at.blobs().manifest(at.next());
    }

    /** Compressed for the checksum, so that a copy which was not written whole counts as none. */
    private void keepCopy(String name, byte[] content) {
        try (OutputStream file = Files.newOutputStream(
                        Files.createDirectories(services.spool()).resolve(name));
                OutputStream out = new GZIPOutputStream(file)) {
            out.write(content);
        } catch (IOException unwritable) {
            throw services.cannotWrite(unwritable);
        }
    }

    private Optional<byte[]> readCopy(String name) {
        try (InputStream file = Files.newInputStream(services.spool().resolve(name));
                InputStream in = new GZIPInputStream(file)) {
            return Optional.of(in.readAllBytes());
        } catch (IOException none) {
            return Optional.empty();
        }
    }
}
