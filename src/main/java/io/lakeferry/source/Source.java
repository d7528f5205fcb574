package io.lakeferry.source;

import java.util.List;

/** The body of a source's exchange. It lists and opens files, and holds no rows: the sink pulls from it. */
public interface Source {
    /**
     * What the source holds now.
     *
     * @param ready in the order in which they should load, each address once
     * @param waiting the names of files that are still being written
     */
    record Listing(List<SourceFile> ready, List<String> waiting) {}

    /** Where the files come from, without credentials. */
    String description();

    /** Throws a Failure if the source cannot be listed whole: a part of it must not pass for all. */
    Listing list();

    /** Whether the listing shows everything, so that a file which it lacks is gone. */
    default boolean listsEverything() {
        return true;
    }
}
