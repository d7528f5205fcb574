package io.lakeferry.source.inbox;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.source.LocalFile;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Local files: one file, the files directly in a folder, or those that match a glob.
 *
 * @param directory what a relative path starts from
 */
record Folder(Path directory, String path, Duration settle, StopSignal stop) implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(Folder.class);
    private static final Pattern UNFINISHED = Pattern.compile("(?is)(\\.|~\\$).*|.*\\.(part|filepart|tmp)");

    /** The folders before the first name with a wildcard, and the rest. */
    private static final Pattern GLOB = Pattern.compile("(?s)([^*?\\[{]*[/\\\\]|)([^/\\\\]*[*?\\[{].*)");

    /** A poll waits this long at most for files to settle, and leaves the rest to a later one. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    @Override
    public String description() {
        return path;
    }

    @Override
    public Listing list() {
        List<LocalFile> found;
        try {
            found = find();
        } catch (IOException unreadable) {
            throw new Failure("Cannot list " + path + ": " + Causes.explain(unreadable) + ".", unreadable);
        }
        found.sort(Comparator.comparing(LocalFile::modified).thenComparing(LocalFile::name));

        Instant now = Instant.now();
        Duration wait = settle.compareTo(LONGEST_WAIT) < 0 ? settle : LONGEST_WAIT;
        // A file from the future, by another machine's clock, is watched for the whole time.
        found.stream()
                .map(file -> untilSettled(file, now))
                .filter(time -> time.compareTo(wait) <= 0)
                .max(Comparator.naturalOrder())
                .ifPresent(stop::sleep);

        List<SourceFile> ready = new ArrayList<>();
        List<SourceFile> unsettled = new ArrayList<>();
        List<String> temporary = new ArrayList<>();
        for (LocalFile file : found) {
            Duration left = untilSettled(file, now);
            if (isUnfinished(file.path())) {
                temporary.add(file.name());
            } else if (left.compareTo(wait) > 0 || (!left.isZero() && file.hasChanged())) {
                unsettled.add(file);
            } else {
                ready.add(file);
            }
        }
        return new Listing(ready, unsettled, temporary);
    }

    private Duration untilSettled(LocalFile file, Instant now) {
        Duration age = Duration.between(file.lastChange(), now);
        if (age.compareTo(settle) >= 0 || isUnfinished(file.path())) {
            return Duration.ZERO;
        }
        return age.isNegative() ? settle : settle.minus(age);
    }

    private static boolean isUnfinished(Path file) {
        return UNFINISHED.matcher(file.getFileName().toString()).matches();
    }

    private List<LocalFile> find() throws IOException {
        List<LocalFile> found = new ArrayList<>();
        Matcher glob = GLOB.matcher(path);
        // A name such as report[1].csv that exists is meant as it is.
        if (glob.matches() && (path.contains("*") || path.contains("?") || Files.notExists(directory.resolve(path)))) {
            Path root = directory.resolve(glob.group(1)).normalize();
            PathMatcher matcher = matcher(root, glob.group(2));
            int depth = glob.group(2).contains("**")
                    ? Integer.MAX_VALUE
                    : glob.group(2).split("/", -1).length;
            collect(root, depth, file -> matcher.matches(root.relativize(file)), found);
            return found;
        }
        Path named = directory.resolve(path).normalize();
        if (Files.isDirectory(named)) {
            collect(named, 1, file -> true, found);
        } else {
            found.add(LocalFile.at(named, directory)
                    .orElseThrow(() -> new Failure(path + " is neither a regular file nor a folder.")));
        }
        return found;
    }

    private PathMatcher matcher(Path root, String glob) {
        try {
            // As in a shell, **/ also matches no folder at all.
            return root.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
        } catch (PatternSyntaxException wrong) {
            throw new UsageFailure(path + " is not a valid glob: " + wrong.getDescription() + ".");
        }
    }

    private void collect(Path folder, int depth, PathMatcher wanted, List<LocalFile> found) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                if (entry.getFileName().toString().startsWith(".")) {
                    continue;
                }
                try {
                    if (depth > 1 && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                        collect(entry, depth - 1, wanted, found);
                    } else if (wanted.matches(entry)) {
                        LocalFile.at(entry, directory).ifPresent(found::add);
                    }
                } catch (NoSuchFileException gone) {
                    LOG.debug("{} went while its folder was listed; the next poll sees what became of it", entry);
                }
            }
        }
    }
}
