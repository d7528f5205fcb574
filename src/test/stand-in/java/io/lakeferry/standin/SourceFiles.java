package io.lakeferry.standin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.spark.util.HadoopFSUtils;

/** Picks the blobs that a COPY means, whether or not they are loaded already. */
record SourceFiles(CopyStatement copy, Container container, Set<String> listed) {
    List<String> select() {
        List<String> visible = (copy.files().isEmpty() ? matching() : named())
                .stream()
                        .filter(blob ->
                                !HadoopFSUtils.shouldFilterOutPathName(blob.substring(blob.lastIndexOf('/') + 1)))
                        .distinct()
                        .toList();
        if (visible.isEmpty()) {
            throw new SqlError(
                    "COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED",
                    "42KD9",
                    "The source directory did not contain any parsable files of type %s. Check the contents of '%s'."
                            .formatted(
                                    copy.format().toUpperCase(Locale.ROOT),
                                    copy.source().uri(copy.source().path())));
        }
        return visible;
    }

    private List<String> named() {
        List<String> found = new ArrayList<>();
        for (String file : copy.files()) {
            String blob = copy.source().folder() + file;
            if (listed.contains(blob)) {
                found.add(blob);
            } else if (!copy.formatOption("ignoreMissingFiles", true)) {
                throw container.pathNotFound(blob);
            }
        }
        return found;
    }

    private List<String> matching() {
        String path = copy.source().path();
        if (listed.contains(path)) {
            return List.of(path);
        }
        String folder = copy.source().folder();
        List<String> inside =
                listed.stream().filter(blob -> blob.startsWith(folder)).toList();
        if (inside.isEmpty() && !folder.isEmpty()) {
            throw container.pathNotFound(path);
        }
        List<GlobPattern> levels = Arrays.stream(copy.pattern().orElse("*").split("/"))
                .map(GlobPattern::new)
                .toList();
        return inside.stream()
                .filter(blob -> matches(levels, blob.substring(folder.length()).split("/")))
                .toList();
    }

    /** A wildcard does not reach into subfolders. */
    private static boolean matches(List<GlobPattern> levels, String[] names) {
        boolean matches = levels.size() == names.length;
        for (int level = 0; matches && level < names.length; level++) {
            matches = levels.get(level).matches(names[level]);
        }
        return matches;
    }
}
