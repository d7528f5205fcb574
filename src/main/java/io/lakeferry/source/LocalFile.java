package io.lakeferry.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A file on a local or mounted disk.
 *
 * @param lastChange when anything about the file last changed
 */
public record LocalFile(Path path, String name, long size, String stamp, Instant modified, Instant lastChange)
        implements SourceFile {
    /**
     * Empty for anything but a regular file.
     *
     * @param directory the working directory, from which messages name the file
     */
    public static Optional<LocalFile> at(Path path, Path directory) throws IOException {
        // The change time shows a rewrite that kept the size and restored the modification time, as cp -p can.
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        Map<String, Object> facts = Files.readAttributes(
                path, unix ? "unix:isRegularFile,size,lastModifiedTime,ctime" : "isRegularFile,size,lastModifiedTime");
        if (!Boolean.TRUE.equals(facts.get("isRegularFile"))) {
            return Optional.empty();
        }
        long size = (Long) Objects.requireNonNull(facts.get("size"));
        FileTime modified = (FileTime) Objects.requireNonNull(facts.get("lastModifiedTime"));
        FileTime changed = (FileTime) facts.getOrDefault("ctime", modified);
        return Optional.of(new LocalFile(
                path,
                (path.startsWith(directory) ? directory.relativize(path) : path).toString(),
                size,
                size + "/" + modified.to(TimeUnit.NANOSECONDS) + "/" + changed.to(TimeUnit.NANOSECONDS),
                modified.toInstant(),
                changed.toInstant()));
    }

    @Override
    public String address() {
        return path.toString();
    }

    @Override
    public InputStream open() throws IOException {
        return Files.newInputStream(path);
    }

    @Override
    public boolean hasChanged() {
        try {
            return at(path, path).filter(now -> now.stamp.equals(stamp)).isEmpty();
        } catch (IOException gone) {
            return true;
        }
    }
}
