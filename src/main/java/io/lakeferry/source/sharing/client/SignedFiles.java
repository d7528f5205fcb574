package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Failure;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listing that keeps its URLs fresh. */
final class SignedFiles implements FileListing {
    private static final Logger LOG = LoggerFactory.getLogger(SignedFiles.class);

    private final TableRef table;
    private final Metadata metadata;
    private final List<Metadata> laterMetadata;
    private final List<FileAction> files;
    private final Function<Answer, Answer> signAgain;
    private final Storage storage;
    private final InstantSource clock;

    /** Large files that shared the link would all end late, and none could be uploaded meanwhile. */
    private final Semaphore largeTurn = new Semaphore(1);

    private Answer latest;
    private int generation;
    private boolean renewsEarly = true;
    private @Nullable Failure failedRenewal;

    /** @param signAgain given the latest answer, asks for the same files again */
    SignedFiles(
            TableRef table, Answer first, Function<Answer, Answer> signAgain, Storage storage, InstantSource clock) {
        this.table = table;
        this.metadata = first.metadata();
        this.laterMetadata = first.laterMetadata();
        this.files = first.files();
        this.latest = first;
        this.signAgain = signAgain;
        this.storage = storage;
        this.clock = clock;
    }

    @Override
    public Metadata metadata() {
        return metadata;
    }

    @Override
    public List<Metadata> laterMetadata() {
        return laterMetadata;
    }

    @Override
    public List<FileAction> files() {
        return files;
    }

    @Override
    public void download(FileAction file, Path to) {
        int turns = file.size() < Storage.LARGE_FILE ? 0 : 1;
        try {
            largeTurn.acquire(turns);
        } catch (InterruptedException stopped) {
            throw Storage.interrupted(name(file));
        }
        try {
            storage.download(name(file), refused -> link(links -> links.file(file.id()), refused), file.size(), to);
        } finally {
            largeTurn.release(turns);
        }
    }

    @Override
    public byte[] deletionVector(FileAction file) {
        DeletionVector vector = Objects.requireNonNull(file.deletionVector());
        String name = "the deletion vector of " + name(file);
        return vector.isInline()
                ? VectorBytes.inline(name, vector)
                : storage.vector(name, refused -> link(links -> links.vector(vector.content()), refused), vector);
    }

    private String name(FileAction file) {
        return "the file " + Refusal.shown(file.id()) + " of " + table;
    }

    /** Of all threads that storage refused the same generation of URLs, the first renews them. */
    private synchronized Storage.Link link(Function<Links, Optional<String>> find, Storage.@Nullable Link refused) {
        if (refused != null && refused.generation() == generation) {
            renew();
        } else if (renewsEarly && latest.links().areOld(clock.instant())) {
            // A refresh token expires with its URLs, so waiting for storage to refuse them may be too late.
            try {
                renew();
            } catch (Failure failed) {
                LOG.debug("The URLs serve until they expire", failed);
                renewsEarly = false;
                failedRenewal = null;
            }
        }
        String url = find.apply(latest.links())
                .orElseThrow(() -> new FileGone("The server no longer lists a file of " + table
                        + " that it listed before. Run the load again."));
        return new Storage.Link(url, generation);
    }

    private void renew() {
        if (failedRenewal != null) {
            throw failedRenewal;
        }
        try {
            Answer renewed = signAgain.apply(latest);
            latest.close();
            latest = renewed;
            generation++;
        } catch (Failure failed) {
            failedRenewal = failed;
            throw failed;
        }
    }

    @Override
    public synchronized void close() {
        latest.close();
    }
}
