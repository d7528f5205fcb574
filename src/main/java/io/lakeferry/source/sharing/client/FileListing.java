package io.lakeferry.source.sharing.client;

import java.nio.file.Path;
import java.util.List;

/**
 * The whole answer to one query, and the way to its files. Safe for threads. It retries, and renews expired URLs for
 * the same versions. An interrupt ends a fetch with a Failure.
 */
public interface FileListing extends AutoCloseable {
    /** The first in the answer. For a snapshot, its id and version are those that the files belong to. */
    Metadata metadata();

    /** Each change of metadata or protocol that the answer holds after that, in order of version. */
    List<Metadata> laterMetadata();

    /** In no promised order, and none outside the versions asked for. */
    List<FileAction> files();

    /** Writes the whole file, in place of any at that path. Throws {@link FileGone} if storage lacks it. */
    void download(FileAction file, Path to);

    /**
     * The file's deletion vector, of checked length and checksum and with any Z85 decoded: the magic number, then the
     * bitmap. Throws {@link FileGone} if storage lacks it.
     */
    byte[] deletionVector(FileAction file);

    @Override
    void close();
}
