package io.lakeferry.source;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.Strings;

/**
 * A file on a local or mounted disk.
 *
 * @param lastChange when anything about the file last changed
 */
public record LocalFile(Path path, Path directory, long size, String stamp, Instant modified, Instant lastChange)
        implements SourceFile {
    private static final char UNDECODED = '\uFFFD';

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
                directory,
                size,
                size + "/" + modified.to(TimeUnit.NANOSECONDS) + "/" + changed.to(TimeUnit.NANOSECONDS),
                modified.toInstant(),
                changed.toInstant()));
    }

    @Override
    public String address() {
        return text(path);
    }

    @Override
    public String name() {
        return shown(address(), text(directory));
    }

    /** A file's address as messages give it: from the working directory, if it lies there. */
    public static String shown(String address, String directory) {
        return Strings.CS.removeStart(address, directory + File.separator);
    }

    /**
     * Java turns the bytes of a name that the locale cannot decode into one and the same character, which would give
     * two files one address. A URI keeps them, whatever the locale.
     */
    public static String text(Path path) {
        String text = path.toString();
        if (text.indexOf(UNDECODED) < 0) {
            return text;
        }
        URI uri = path.toUri();
        return (uri.getPath().indexOf(UNDECODED) < 0 ? uri.getPath() : uri.getRawPath()).replaceFirst("/$", "");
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
