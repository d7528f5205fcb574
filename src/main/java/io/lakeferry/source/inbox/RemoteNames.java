package io.lakeferry.source.inbox;

import io.lakeferry.failure.UsageFailure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Paths on a server or in a container. They start with a slash, except for those from the folder in which an SFTP
 * login lands.
 *
 * @param containerUri with a final slash; empty on SFTP
 */
record RemoteNames(Place place, Optional<String> containerUri) implements Names {
    /** How people write the folder in which a login lands. */
    static final String HOME = "/~/";

    @Override
    public String path(String written) {
        boolean fromHome = containerUri.isEmpty() && (written + "/").startsWith(HOME);
        Deque<String> names = new ArrayDeque<>();
        for (String name : StringUtils.split(fromHome ? StringUtils.substring(written, HOME.length()) : written, '/')) {
            if (name.equals("..")) {
                if (names.pollLast() == null) {
                    throw new UsageFailure(
                            written + " leads above the folder that it starts from. Write the whole path.");
                }
            } else if (!name.equals(".")) {
                names.addLast(name);
            }
        }
        return (fromHome ? "" : "/") + String.join("/", names);
    }

    @Override
    public String path(String folder, String written) {
        return path(written.startsWith("/") ? written : (folder.startsWith("/") ? "" : HOME) + folder + "/" + written);
    }

    @Override
    public String shown(String path) {
        return place.address(path);
    }

    @Override
    public Optional<String> blobUri(String path) {
        return containerUri.map(container -> container + path.substring(1));
    }
}
