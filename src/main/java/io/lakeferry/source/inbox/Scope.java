package io.lakeferry.source.inbox;

import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * What an inbox's path turns out to mean: a folder, and a glob for the files below it.
 *
 * @param single the one file that the path names, where no listing is needed
 * @param mustMatch whether finding nothing means that the path is wrong
 */
record Scope(String folder, Glob glob, Optional<Place.Entry> single, boolean mustMatch) {
    /** The folders before the first name with a wildcard, and the rest. */
    private static final Pattern GLOB = Pattern.compile("(?s)([^*?\\[{]*/|)([^/]*[*?\\[{].*)");

    private static final Pattern PLAINLY_A_PREFIX = Pattern.compile("(?s).*[_.-]");

    static Scope of(Location location, InboxOptions options, OpenPlace in) throws IOException {
        String path = location.path();
        Matcher glob = GLOB.matcher(path);
        boolean wild = StringUtils.containsAny(path, '*', '?');
        Optional<Place.Entry> named =
                wild ? Optional.empty() : in.place().find(in.names().path(path));
        String name = Names.last(path);
        String parent = path.substring(0, path.length() - name.length());
        Maker make = new Maker(in.names(), options.subfolders);
        if (named.filter(Place.Entry::isFolder).isPresent()) {
            return make.listing(path, "*", false);
        } else if (named.isPresent()) {
            // A name such as report[1].csv that exists is meant as it is.
            Scope scope = make.listing(parent, Glob.quote(name), false);
            return options.subfolders || options.doneFile != null
                    ? scope
                    : new Scope(scope.folder, scope.glob, named, false);
        } else if (glob.matches()) {
            return make.listing(glob.group(1), glob.group(2), false);
        } else if (PLAINLY_A_PREFIX.matcher(name).matches()) {
            return make.listing(parent, Glob.quote(name) + "*", false);
        }
        return ofAbsent(location, options, make, parent, name);
    }

    /** A folder that has gone must not pass for the start of other files' names, least of all to delete them. */
    private static Scope ofAbsent(Location location, InboxOptions options, Maker make, String parent, String name)
            throws IOException {
        boolean keeps = options.afterLoad == InboxOptions.AfterLoad.KEEP;
        if (!DoneMarker.stem(name).equals(name)) {
            return make.listing(parent, Glob.quote(name), keeps);
        } else if (location.kind() == Location.Kind.BLOB) {
            // Without a hierarchical namespace, a folder goes with its last blob.
            return make.listing(location.path(), "*", false);
        } else if (location.kind() == Location.Kind.SFTP && keeps && !name.isEmpty()) {
            return make.listing(parent, Glob.quote(name) + "*", true);
        }
        throw absent(location);
    }

    static NoSuchFileException absent(Location location) {
        return new NoSuchFileException(location.path());
    }

    /** A last-path cursor, as a path from this folder. People have it as a name or with some of its folders. */
    String cursor(String startAfter) {
        String bare = bare(startAfter);
        String end = bare(Names.asFolder(folder));
        boolean atRoot = end.isEmpty();
        for (; !end.isEmpty(); end = StringUtils.substringAfter(end, "/")) {
            if (bare.startsWith(end)) {
                return bare.substring(end.length());
            }
        }
        if ((startAfter.startsWith("/") && !atRoot) || !reaches(bare)) {
            throw new UsageFailure("startAfter=" + startAfter + " does not lie in " + folder
                    + ". Give the last loaded file's path from that folder, such as " + Names.last(bare) + ".");
        }
        return bare;
    }

    private boolean reaches(String path) {
        return !path.contains("/") || glob.reachesInto(StringUtils.substringBeforeLast(path, "/"));
    }

    private static String bare(String path) {
        return path.replaceFirst("^(/~/|\\./|/)", "");
    }

    private record Maker(Names names, boolean subfolders) {
        Scope listing(String folder, String glob, boolean mustMatch) {
            return new Scope(
                    names.path(folder), new Glob((subfolders ? "**/" : "") + glob), Optional.empty(), mustMatch);
        }
    }
}
