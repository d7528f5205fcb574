package io.lakeferry.standin;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** Lets Spark read, as {@code abfss:}, the blobs that one COPY has listed. Hadoop finds it by name. */
public final class BlobFileSystem extends FileSystem {
    /** The reader option that names the mount. */
    static final String MOUNT = "stand-in.mount";

    private static final Map<String, Mount> MOUNTS = new ConcurrentHashMap<>();

    record Mount(String id, Container container, Map<String, Container.Blob> blobs) implements AutoCloseable {
        @Override
        public void close() {
            MOUNTS.remove(id);
        }
    }

    private URI uri;
    private Mount mount;

    static Mount mount(Container container, Map<String, Container.Blob> blobs) {
        Mount mount = new Mount(UUID.randomUUID().toString(), container, blobs);
        MOUNTS.put(mount.id(), mount);
        return mount;
    }

    @Override
    public void initialize(URI name, Configuration configuration) throws IOException {
        super.initialize(name, configuration);
        setConf(configuration);
        uri = URI.create(name.getScheme() + "://" + name.getAuthority());
        mount = MOUNTS.get(configuration.get(MOUNT, ""));
        if (mount == null) {
            throw new IOException("The stand-in reads storage only for COPY INTO.");
        }
    }

    @Override
    public URI getUri() {
        return uri;
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(uri + "/");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        Container.Blob blob = mount.blobs().get(name(path));
        if (blob == null) {
            throw new FileNotFoundException(path.toString());
        }
        return new FileStatus(blob.size(), false, 1, 1L << 28, blob.modifiedMillis(), makeQualified(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return new FileStatus[] {getFileStatus(path)};
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        BlobStream stream = new BlobStream(name(path), getFileStatus(path).getLen());
        return new FSDataInputStream(new BufferedFSInputStream(stream, 1 << 16));
    }

    @Override
    public FSDataOutputStream create(
            Path path, FsPermission rights, boolean overwrite, int buffer, short copies, long block, Progressable p) {
        throw readOnly();
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
        throw readOnly();
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw readOnly();
    }

    @Override
    public boolean delete(Path path, boolean recursive) {
        throw readOnly();
    }

    @Override
    public boolean mkdirs(Path path, FsPermission rights) {
        throw readOnly();
    }

    @Override
    public void setWorkingDirectory(Path path) {
        throw readOnly();
    }

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("The stand-in only reads storage.");
    }

    private static String name(Path path) {
        return path.toUri().getPath().substring(1);
    }

    /** Makes a new request after each seek. */
    private final class BlobStream extends FSInputStream {
        private final String name;
        private final long size;
        private long position;
        private InputStream response;

        BlobStream(String name, long size) {
            this.name = name;
            this.size = size;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (position >= size) {
                return -1;
            }
            if (response == null) {
                response = mount.container().read(name, position);
            }
            int count = response.read(buffer, offset, length);
            position += Math.max(count, 0);
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public void seek(long target) throws IOException {
            if (target != position) {
                close();
                position = target;
            }
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long target) {
            return false;
        }

        @Override
        public void close() throws IOException {
            if (response != null) {
                response.close();
                response = null;
            }
        }
    }
}
