package io.lakeferry.source.inbox;

import java.io.IOException;
import java.util.Optional;

/** How the paths of a {@link Place} relate to what people write and read. */
interface Names {
    /** The place's path for one that a user wrote, without {@code .}, {@code ..} or a final slash. */
    String path(String written);

    /** The same for one that starts from a folder, unless it is absolute. */
    String path(String folder, String written);

    /** The path without links, as far as the place shows them. It need not exist. */
    default String real(String path) throws IOException {
        return path;
    }

    /** How messages name the file. */
    String shown(String path);

    default Optional<String> blobUri(String path) {
        return Optional.empty();
    }

    static String last(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** With a final slash, unless it is a root. */
    static String asFolder(String path) {
        return path.isEmpty() || path.endsWith("/") ? path : path + "/";
    }
}
