package io.lakeferry.source.inbox.sftp;

import java.nio.file.Path;

/** Key files are commonly written as {@code ~/.ssh/…}, and no shell expands an option. */
final class LocalPaths {
    private LocalPaths() {}

    static Path resolve(Path directory, String path) {
        return path.startsWith("~/")
                ? Path.of(System.getProperty("user.home"), path.substring(2))
                : directory.resolve(path);
    }
}
