package io.lakeferry.source;

import java.util.List;
import java.util.stream.Stream;

/**
 * The body of a source's exchange. It lists and opens files, and holds no rows: the sink pulls from it. It serves one
 * run, and whoever created it closes it.
 */
public interface Source extends AutoCloseable {
    /**
     * What the source holds now.
     *
     * @param ready in the order in which they should load, each address once
     * @param unsettled files that are still being written, and will load under the name they have
     * @param temporary the names of files that load only once they are renamed, such as {@code a.csv.part}
     */
    record Listing(List<SourceFile> ready, List<SourceFile> unsettled, List<String> temporary) {
        public Listing(List<SourceFile> ready) {
            this(ready, List.of(), List.of());
        }

        /** The names of all files that are left for later. */
        public List<String> waiting() {
            return Stream.concat(unsettled.stream().map(SourceFile::name), temporary.stream())
                    .toList();
        }
    }

    /** What to do with the listed files when their table has rows and no history. */
    enum Existing {
        /** Nobody has said whether those rows came from these files. */
        UNKNOWN,
        LOAD,
        SKIP
    }

    /** Where the files come from, without credentials. */
    String description();

    /** Throws a Failure if the source cannot be listed whole: a part of it must not pass for all. */
    Listing list();

    /** Whether the listing shows everything, so that a file which it lacks is gone. */
    default boolean listsEverything() {
        return true;
    }

    default Existing existingFiles() {
        return Existing.LOAD;
    }

    /** Says which files will be opened next, in place of any that were expected before, so that they can be fetched. */
    default void expect(List<SourceFile> inOrder) {}

    /** Whether {@link #acknowledge} moves or deletes files. */
    default boolean takesFilesAway() {
        return false;
    }

    /**
     * Hears that these listed files are in the table, whether this run or an earlier one loaded them.
     *
     * @return those that it has moved or deleted. Trouble with one is logged, and leaves it for the next run.
     */
    default List<SourceFile> acknowledge(List<SourceFile> loaded) {
        return List.of();
    }

    @Override
    default void close() {}
}
