package io.lakeferry.source.sharing.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.util.Optional;
import okhttp3.Response;
import org.apache.commons.io.function.Uncheck;

/** What has arrived of one stretch of a file. Trouble with the disk is unchecked, so that it is not taken for the network's. */
final class Stretch {
    /** The end of the last stretch, which reads on to see whether the file is longer than listed. */
    static final long OPEN_END = Long.MAX_VALUE;

    private static final int BUFFER = 16 * 1024;

    private final RandomAccessFile file;
    private final long from;
    private final long until;
    private final long size;
    private final Attempts attempts;
    private long at;
    private long furthest;

    /** @param size of the whole file, or -1 if unknown */
    Stretch(RandomAccessFile file, long from, long until, long size, Attempts attempts) {
        this.file = file;
        this.from = from;
        this.until = until;
        this.size = size;
        this.attempts = attempts;
        at = from;
    }

    /** Moves an answer's body to this offset in the file, also where storage ignores ranges. */
    static InputStream bodyFrom(Response response, long offset) throws IOException {
        InputStream body = Transport.body(response);
        if (response.code() != 206) {
            body.skipNBytes(offset);
        } else if (!String.valueOf(response.header("Content-Range")).startsWith("bytes " + offset + "-")) {
            throw new Unusable("storage sent another part of it than was asked for. Tell the provider");
        }
        return body;
    }

    /** What the next request asks for. */
    Optional<String> range() {
        if (at >= size) {
            at = from;
        }
        return at == 0 && until == OPEN_END
                ? Optional.empty()
                : Optional.of("bytes=" + at + "-" + (until == OPEN_END ? "" : until - 1));
    }

    long receive(Response response) throws IOException {
        InputStream body = bodyFrom(response, at);
        Uncheck.run(() -> file.seek(at));
        byte[] buffer = new byte[BUFFER];
        while (at < until) {
            int count = body.read(buffer, 0, (int) Math.min(BUFFER, until - at));
            if (count < 0) {
                break;
            } else if (size >= 0 && at + count > size) {
                throw new Unusable("it is longer than the " + size + " bytes that were listed. Tell the provider");
            }
            Uncheck.accept(file::write, buffer, 0, count);
            at += count;
            if (at > furthest) {
                furthest = at;
                attempts.madeProgress();
            }
        }
        if (at < Math.min(until, size)) {
            long received = at;
            // Storage holds that this was all, and so has no rest to give.
            at = from;
            throw new EOFException("it has " + received + " of the " + size + " bytes that were listed");
        } else if (until == OPEN_END) {
            Uncheck.run(() -> file.setLength(at));
        }
        return at;
    }
}
