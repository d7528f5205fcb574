package io.lakeferry.load;

import io.lakeferry.read.FileResult;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Copy;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * With {@code stageAs=original}, has COPY read new blobs where they lie in the stage's container. Any other file is
 * left to be downloaded and staged, which is always right.
 */
record InPlace(RunContext run, Position at, @Nullable Table table) {
    /** Spark hides other names, takes them for globs or partitions, or gives them back encoded. */
    private static final Pattern PLAIN_NAME = Pattern.compile("(?:[A-Za-z0-9][\\w.-]*+/)*+[A-Za-z0-9][\\w.-]*+");

    /** Empty if none of the files can stay where it is. */
    Optional<BatchStager.Batch> batch(List<SourceFile> files) {
        if (run.options().stageAs != LoadOptions.StageAs.ORIGINAL) {
            return Optional.empty();
        }
        Map<SourceFile, String> chosen = choose(files);
        if (chosen.isEmpty()) {
            return Optional.empty();
        }
        FileResult unread =
                new FileResult(Copy.UNCOUNTED, 0, new RowsDigest(Copy.UNCOUNTED, ""), List.of(), List.of(), Map.of());
        return Optional.of(new BatchStager.Batch(
                run.options().action(),
                chosen.keySet().stream()
                        .map(file -> new StagedFile(file, unread, Manifest.File.unread(file, Copy.UNCOUNTED)))
                        .toList(),
                new Cargo(
                        List.copyOf(chosen.values()),
                        List.of(),
                        List.of(),
                        run.options().asGiven(table, true)),
                files.stream().filter(file -> !chosen.containsKey(file)).toList(),
                false));
    }

    /** Each file with its blob's name. */
    private Map<SourceFile, String> choose(List<SourceFile> files) {
        // A row knows only the last part of its file's name.
        Set<String> ownNames = new HashSet<>();
        Map<SourceFile, String> chosen = new LinkedHashMap<>();
        for (SourceFile file : files) {
            file.blobUri()
                    .filter(uri -> chosen.size() < Copy.MAX_PARTS
                            && file.size() > 0
                            && run.holds().skipped(file).isEmpty())
                    .flatMap(run.services().stage()::inContainer)
                    .filter(name -> PLAIN_NAME.matcher(name).matches() && ownNames.add(FilenameUtils.getName(name)))
                    .ifPresent(name -> chosen.put(file, name));
        }
        // COPY would pass over a path that the table has seen, also after a reset. A scratch table has seen none.
        if (!chosen.isEmpty() && run.options().action() != Action.REPLACE) {
            Set<String> seen = run.history()
                    .seenOf(
                            at,
                            chosen.keySet().stream().map(SourceFile::address).toList());
            chosen.keySet().removeIf(file -> seen.contains(file.address()));
        }
        return chosen;
    }
}
