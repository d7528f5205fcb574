package io.lakeferry.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FileUtils;

/** The Delta tables among the public test files, which Spark wrote for the Delta Lake project's own tests. */
public final class PublicTables {
    private PublicTables() {}

    /** Copies one into the directory. A table whose paths are too long for some file systems is kept packed. */
    public static Path copy(String name, Path directory) {
        Path tables = Path.of(System.getProperty("lakeferry.data"), "delta-tables");
        try {
            if (Files.isDirectory(tables.resolve(name))) {
                FileUtils.copyDirectoryToDirectory(tables.resolve(name).toFile(), directory.toFile());
            } else {
                try (TarArchiveInputStream archive = new TarArchiveInputStream(
                        new GZIPInputStream(Files.newInputStream(tables.resolve(name + ".tar.gz"))))) {
                    new Expander().expand(archive, directory);
                }
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return directory.resolve(name);
    }
}
