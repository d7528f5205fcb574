package io.lakeferry.cli;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Where guess puts its route. Creating it checks the name, before any file is read. */
final class RouteOutput {
    private static final Pattern ROUTE_FILE = Pattern.compile("(?s).*\\.ya?ml");
    private static final Pattern ID = Pattern.compile("\\bid:\\s*[\"']?([\\p{L}\\p{M}\\p{N}_-]+)");

    /** A load with one of these ids would take the place of a route that every load passes through. */
    private static final Set<String> CORE_IDS = Set.of("stage", "cleanup");

    private final Path folder;
    private final @Nullable String name;
    private final @Nullable Path file;
    private final boolean force;

    /** Without a name the route goes to standard output. */
    RouteOutput(Path directory, @Nullable String name, boolean force) {
        this.folder = directory.resolve("routes").toAbsolutePath().normalize();
        this.name = name;
        this.file =
                name == null ? null : directory.resolve(name).toAbsolutePath().normalize();
        this.force = force;
        if (name != null && !ROUTE_FILE.matcher(name).matches()) {
            throw new UsageFailure("run takes only files that end with .yaml. Use -o " + name + ".yaml.");
        } else if (file != null && !force && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new UsageFailure(name + " exists. Choose another name, or replace it with --force.");
        }
    }

    /** The ids that other routes may have. It looks at their text, since loading them would create their beans. */
    Set<String> takenIds() {
        Set<String> ids = new HashSet<>(CORE_IDS);
        if (!Files.isDirectory(folder)) {
            return ids;
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path other : files.filter(Files::isRegularFile).toList()) {
                if (ROUTE_FILE.matcher(other.toString()).matches() && !other.equals(file)) {
                    ID.matcher(new String(Files.readAllBytes(other), StandardCharsets.UTF_8))
                            .results()
                            .forEach(id -> ids.add(id.group(1)));
                }
            }
        } catch (IOException unreadable) {
            throw new Failure("Cannot read the other routes: " + Causes.explain(unreadable) + ".", unreadable);
        }
        return ids;
    }

    void write(String route) {
        Path path = Objects.requireNonNull(file);
        try {
            PathUtils.createParentDirectories(path);
            Files.writeString(
                    path,
                    route,
                    force ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW,
                    StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException unwritable) {
            throw new Failure("Cannot write " + name + ": " + Causes.explain(unwritable) + ".", unwritable);
        }
    }

    String nextStep(String id) {
        if (file == null || name == null) {
            return "save it with -o routes/" + id + ".yaml, then load with: lakeferry run --once " + id;
        }
        String argument = name.matches("[\\w./-]+") ? name : "'" + name.replace("'", "'\\''") + "'";
        return "look it over, then load with: lakeferry run --once " + argument;
    }
}
