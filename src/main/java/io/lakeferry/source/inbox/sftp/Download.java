package io.lakeferry.source.inbox.sftp;

import io.lakeferry.source.inbox.Place.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.client.SftpClient.Handle;
import org.jspecify.annotations.Nullable;

/** A file's bytes, with many reads under way. On a new connection it goes on where it was, if the file is unchanged. */
final class Download extends InputStream {
    /** The bytes under way for all files together. They fill 1 Gbit/s at a round trip of 60 ms. */
    static final int MOST_AHEAD = 8 << 20;

    /** A reader that wants only the first lines costs no more than this. */
    private static final int FIRST_AHEAD = 512 << 10;

    /** Where the listing says that the file ends, a small read asks whether it does. */
    private static final int PROBE = 32 << 10;

    private final Link link;
    private final OpenFiles openFiles;
    private final Entry file;
    private @Nullable Transfer transfer;
    private Buffer unread = new ByteArrayBuffer(0);
    private long received;
    private boolean ended;
    private boolean closed;

    private record Read(int id, long offset, int length) {}

    Download(Link link, OpenFiles openFiles, Entry file) throws IOException {
        this.link = link;
        this.openFiles = openFiles;
        this.file = file;
        link.call(file.path(), this::transferOn);
    }

    @Override
    public int read() throws IOException {
        return fill() ? unread.getUByte() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (length == 0) {
            return 0;
        } else if (!fill()) {
            return -1;
        }
        int count = Math.min(length, unread.available());
        unread.getRawBytes(into, offset, count);
        return count;
    }

    @Override
    public int available() {
        return unread.available();
    }

    @Override
    public void close() {
        closed = true;
        release();
    }

    private boolean fill() throws IOException {
        if (closed) {
            throw new IOException(file.path() + " is closed");
        } else if (unread.available() == 0 && !ended) {
            Buffer next = link.call(file.path(), this::next);
            if (next.available() > 0) {
                unread = next;
                received += next.available();
            } else if (received < file.size()) {
                throw new IOException(file.path() + " ended after " + received + " of its " + file.size() + " bytes");
            } else {
                ended = true;
            }
        }
        return !ended;
    }

    private Buffer next(Connection connection) throws IOException {
        Buffer next = null;
        try {
            next = transferOn(connection).next();
            return next;
        } finally {
            if (next == null || next.available() == 0) {
                release();
            }
        }
    }

    private Transfer transferOn(Connection connection) throws IOException {
        if (transfer == null || !transfer.connection.equals(connection)) {
            release();
            transfer = new Transfer(connection, openFiles.open(connection, file.path()));
            if (received > 0 && !Entries.isAsListed(file, connection.stat(file.path()))) {
                throw new FileSystemException(file.path(), null, "it changed while it was being downloaded");
            }
        }
        return transfer;
    }

    private void release() {
        if (transfer != null) {
            transfer.close();
            transfer = null;
        }
    }

    /** The part of the download that one connection carries. */
    private final class Transfer {
        private final Connection connection;
        private final Handle handle;
        private final Deque<Read> underWay = new ArrayDeque<>();
        private long askedUpTo = received;
        private int readSize;

        Transfer(Connection connection, Handle handle) {
            this.connection = connection;
            this.handle = handle;
            readSize = connection.largestRead();
        }

        Buffer next() throws IOException {
            try {
                askAhead();
            } catch (IOException lost) {
                // What arrived before the break still counts.
                if (underWay.isEmpty()) {
                    throw lost;
                }
            }
            Read read = underWay.remove();
            Buffer data = connection.data(read.id(), read.length());
            if (data.available() > 0 && data.available() < read.length()) {
                // A server may give less than was asked for, and will then do so again.
                readSize = Math.min(readSize, Math.max(data.available(), PROBE / 4));
                underWay.addFirst(ask(read.offset() + data.available(), read.length() - data.available()));
            }
            return data;
        }

        void close() {
            underWay.forEach(read -> connection.forget(read.id()));
            openFiles.close(connection, handle);
        }

        private void askAhead() throws IOException {
            long ahead = Math.min(FIRST_AHEAD + 4 * received, MOST_AHEAD / openFiles.count());
            while (underWay.isEmpty() || (askedUpTo <= file.size() && askedUpTo - received < ahead)) {
                int length = askedUpTo < file.size() ? (int) Math.min(readSize, file.size() - askedUpTo) : PROBE;
                underWay.add(ask(askedUpTo, length));
                askedUpTo += length;
            }
        }

        private Read ask(long offset, int length) throws IOException {
            return new Read(connection.askToRead(handle, offset, length), offset, length);
        }
    }
}
