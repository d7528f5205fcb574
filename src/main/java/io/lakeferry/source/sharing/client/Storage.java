package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Fetches from signed URLs. It knows no login, and shows no more of a URL than its host. */
final class Storage {
    /** URLs that are refused this often in a row have not expired: something else bars the way. */
    private static final int MOST_RENEWALS = 5;

    private static final int BUFFER = 16 * 1024;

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
        Fetch fetch = new Fetch(name, signer);
        try (RandomAccessFile file = new RandomAccessFile(to.toFile(), "rw")) {
            file.setLength(0);
            Download download = new Download(file, size, fetch.attempts);
            fetch.run(download::range, download::receive);
        } catch (IOException | UncheckedIOException unwritable) {
            throw new Failure(
                    "Cannot write " + to + ": " + Causes.explain(unwritable) + ". Make room there.", unwritable);
        }
    }

    byte[] vector(String name, Signer signer, DeletionVector vector) {
        int length = vector.sizeInBytes() + VectorBytes.FRAME;
        byte[] frame = new Fetch(name, signer)
                .run(() -> Optional.of("bytes=" + vector.offset() + "-" + (vector.offset() + length - 1)), response -> {
                    InputStream body = Transport.body(response);
                    body.skipNBytes(vector.offset() - start(response, vector.offset()));
                    byte[] bytes = body.readNBytes(length);
                    if (bytes.length < length) {
                        throw new EOFException("it is cut short");
                    }
                    return bytes;
                });
        return VectorBytes.framed(name, frame);
    }

    /** Where in the file the body starts. Storage may ignore a range. */
    private static long start(Response response, long asked) {
        if (response.code() != 206) {
            return 0;
        } else if (!String.valueOf(response.header("Content-Range")).startsWith("bytes " + asked + "-")) {
            throw new Unusable("storage sent another part of it than was asked for. Tell the provider");
        }
        return asked;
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

    /** What has arrived of one file. Trouble with the disk is unchecked, so that it is not taken for the network's. */
    private static final class Download {
        private final RandomAccessFile file;
        private final long size;
        private final Attempts attempts;
        private long written;
        private long furthest;

        Download(RandomAccessFile file, long size, Attempts attempts) {
            this.file = file;
            this.size = size;
            this.attempts = attempts;
        }

        Optional<String> range() {
            return written > 0 && written < size ? Optional.of("bytes=" + written + "-") : Optional.empty();
        }

        long receive(Response response) throws IOException {
            written = start(response, written);
            Uncheck.run(() -> file.setLength(written));
            InputStream body = Transport.body(response);
            byte[] buffer = new byte[BUFFER];
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                if (size >= 0 && written + count > size) {
                    throw new Unusable("it is longer than the " + size + " bytes that were listed. Tell the provider");
                }
                Uncheck.accept(file::write, buffer, 0, count);
                written += count;
                if (written > furthest) {
                    furthest = written;
                    attempts.madeProgress();
                }
            }
            if (written < size) {
                long received = written;
                // Storage holds that this was all, and so has no rest to give.
                written = 0;
                throw new EOFException("it has " + received + " of the " + size + " bytes that were listed");
            }
            return written;
        }
    }
}
