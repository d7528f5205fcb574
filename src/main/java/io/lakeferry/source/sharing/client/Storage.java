package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Fetches from signed URLs. It knows no login, and shows no more of a URL than its host. */
final class Storage {
    /** URLs that are refused this often in a row have not expired: something else bars the way. */
    private static final int MOST_RENEWALS = 5;

    /** From this size on, a file comes in several stretches at once, since one connection may not fill the link. */
    static final long LARGE_FILE = 32 << 20;

    private static final int STRETCHES = 8;

    record Link(String url, int generation) {}

    interface Signer {
        /** A URL, newer than any that was refused. */
        Link link(@Nullable Link refused);
    }

    private final Transport transport;

    Storage(Transport transport) {
        this.transport = transport.with(client -> client.followRedirects(true));
    }

    /** @param size -1 if unknown */
    void download(String name, Signer signer, long size, Path to) {
        if (size < LARGE_FILE) {
            download(new Fetch(name, signer), 0, Stretch.OPEN_END, size, to);
            return;
        }
        ExecutorService threads = Executors.newFixedThreadPool(STRETCHES);
        try {
            long each = size / STRETCHES;
            CompletionService<Path> stretches = new ExecutorCompletionService<>(threads);
            for (int number = 1; number <= STRETCHES; number++) {
                long from = (number - 1) * each;
                long until = number == STRETCHES ? Stretch.OPEN_END : from + each;
                stretches.submit(() -> download(new Fetch(name, signer), from, until, size, to), to);
            }
            for (int done = 0; done < STRETCHES; done++) {
                stretches.take().get();
            }
        } catch (ExecutionException failed) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(failed.getCause(), failed));
        } catch (InterruptedException stopped) {
            throw interrupted(name);
        } finally {
            end(threads);
        }
    }

    /** The caller may delete the file next. */
    private static void end(ExecutorService threads) {
        threads.shutdownNow();
        boolean interrupted = Thread.interrupted();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    static Failure interrupted(String name) {
        Thread.currentThread().interrupt();
        return new Failure("Cannot download " + name + ": it was interrupted.");
    }

    private static void download(Fetch fetch, long from, long until, long size, Path to) {
        try (RandomAccessFile file = new RandomAccessFile(to.toFile(), "rw")) {
            Stretch stretch = new Stretch(file, from, until, size, fetch.attempts);
            fetch.run(stretch::range, stretch::receive);
        } catch (IOException | UncheckedIOException unwritable) {
            throw new Failure(
                    "Cannot write " + to + ": " + Causes.explain(unwritable) + ". Make room there.", unwritable);
        }
    }

    byte[] vector(String name, Signer signer, DeletionVector vector) {
        int length = vector.sizeInBytes() + VectorBytes.FRAME;
        byte[] frame = new Fetch(name, signer)
                .run(() -> Optional.of("bytes=" + vector.offset() + "-" + (vector.offset() + length - 1)), response -> {
                    byte[] bytes = Stretch.bodyFrom(response, vector.offset()).readNBytes(length);
                    if (bytes.length < length) {
                        throw new EOFException("it is cut short");
                    }
                    return bytes;
                });
        return VectorBytes.framed(name, frame);
    }

    /** One file's tries and renewals. */
    private final class Fetch {
        private final Signer signer;
        private final Attempts attempts;

        Fetch(String name, Signer signer) {
            this.signer = signer;
            HttpUrl url = HttpUrl.parse(signer.link(null).url());
            this.attempts = transport.attempts("download " + name + (url == null ? "" : " from " + url.host()));
        }

        <T> T run(Supplier<Optional<String>> range, Transport.Reader<T> reader) {
            return attempts.run(() -> renewing(range.get(), reader), refusal -> switch (refusal.status) {
                case 416 -> new Failure(attempts.cannot("it is shorter than was listed. Tell the provider"));
                case 404, 410 ->
                    new FileGone(
                            attempts.cannot(refusal.getMessage() + ". Storage no longer has it, as after a VACUUM"));
                default ->
                    new Failure(attempts.cannot(
                            refusal.getMessage() + ". Ask the provider whether its storage admits this network"));
            });
        }

        private <T> T renewing(Optional<String> range, Transport.Reader<T> reader) throws IOException {
            Link link = signer.link(null);
            for (int renewals = 0; ; renewals++) {
                try {
                    return transport.send(request(link, range), reader);
                } catch (Refusal refusal) {
                    if (renewals == MOST_RENEWALS || !Set.of(400, 401, 403).contains(refusal.status)) {
                        throw refusal;
                    }
                    link = signer.link(link);
                }
            }
        }

        private Request.Builder request(Link link, Optional<String> range) {
            HttpUrl url = HttpUrl.parse(link.url());
            if (url == null || !Transport.isPrivate(url)) {
                throw new Unusable("its URL does not start with https://. Tell the provider");
            }
            Request.Builder request = new Request.Builder().url(url).header("Accept-Encoding", "identity");
            range.ifPresent(bytes -> request.header("Range", bytes));
            return request;
        }
    }
}
