package io.lakeferry.source.inbox;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where an inbox's files lie: a disk, an SFTP server or a container. Paths have forward slashes. It connects on first
 * use, is safe for threads, and retries passing faults itself. An IOException is about the one path, such as
 * NoSuchFileException or AccessDeniedException; anything else that goes wrong is a Failure.
 */
public interface Place extends AutoCloseable {
    /**
     * A regular file or a folder.
     *
     * @param stamp changes whenever the content, or the right to read it, may have
     * @param lastChange when anything about the file last changed, if the place knows that by this machine's clock
     */
    record Entry(
            String path,
            boolean isFolder,
            long size,
            Instant modified,
            String stamp,
            @Nullable Instant lastChange) {
        public Entry(String path, boolean isFolder, long size, Instant modified, String stamp) {
            this(path, isFolder, size, modified, stamp, null);
        }
    }

    /** What the file is known by. It holds no credentials. */
    String address(String path);

    /** The folder's own entries, all of them. A link to a file counts as that file; one to a folder is left out. */
    List<Entry> list(String folder) throws IOException;

    /** The same, but it may leave out the entries whose names are not wanted. */
    default List<Entry> list(String folder, Predicate<String> wanted) throws IOException {
        return list(folder);
    }

    /** Empty only when the place says that nothing is there. Follows a link. */
    Optional<Entry> find(String path) throws IOException;

    /** The file's bytes. A broken transfer resumes or throws, and never looks like the end of the file. */
    InputStream open(Entry file) throws IOException;

    /** Whether what {@link #open} gave may be something else than this entry. */
    default boolean changedWhileRead(Entry file) {
        try {
            return find(file.path())
                    .filter(now -> now.stamp().equals(file.stamp()))
                    .isEmpty();
        } catch (IOException gone) {
            return true;
        }
    }

    /** Says which files will be opened next, in place of any that were expected before. */
    default void expect(List<Entry> inOrder) {}

    /**
     * Moves the file unless it has changed or gone, and creates the folders on the way. It never overwrites: a name
     * that is taken is a FileAlreadyExistsException.
     */
    boolean moveIfUnchanged(Entry file, String to) throws IOException;

    /** Deletes the file unless it has changed or gone. */
    boolean deleteIfUnchanged(Entry file) throws IOException;

    @Override
    void close();
}
