package io.lakeferry.source.inbox;

import io.lakeferry.failure.UsageFailure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Paths on a server or in a container. They start with a slash.
 *
 * @param containerUri with a final slash
 */
record RemoteNames(Place place, Optional<String> containerUri) implements Names {
    /** On SFTP, the folder in which a login starts. */
    static final String HOME = "/~/";

    @Override
    public String path(String written) {
        Deque<String> names = new ArrayDeque<>();
        for (String name : StringUtils.split(written, '/')) {
            if (name.equals("..")) {
                String left = names.pollLast();
                if (left == null || (names.isEmpty() && left.equals("~"))) {
                    throw new UsageFailure(
                            written + " leads above the folder that it starts from. Write it without ..");
                }
            } else if (!name.equals(".")) {
                names.addLast(name);
            }
        }
        return "/" + String.join("/", names);
    }

    @Override
    public String path(String folder, String written) {
        return path(written.startsWith("/") ? written : folder + "/" + written);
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
