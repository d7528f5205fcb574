package io.lakeferry.source;

import io.lakeferry.table.Column;
import java.nio.file.Path;
import java.util.List;

/** One table of a {@link TablesSource}, for one run and one thread. */
public interface SourceTable {
    /**
     * The table at one moment.
     *
     * @param checkpoint names the table's identity and version. History stores it, so its form must last.
     * @param isVersioned false where equal checkpoints do not mean equal rows, as for a view
     */
    record State(String checkpoint, boolean isVersioned, List<Column> columns) {}

    /** What the table is known by. It holds no credentials. */
    String address();

    /** Its own name among the source's tables, with its schema's first if the source has several schemas. */
    List<String> name();

    /** Costs one request, and later calls none. */
    State state();

    /** All rows, as of {@link #state} or later. Parts are written to the folder. */
    Delivery snapshot(Path folder);

    /**
     * The rows that were added and removed after the checkpoint, up to {@link #state}, in its columns. Throws {@link Gap}, here or from the delivery, if the source cannot give them all.
     *
     * @param orSnapshot whether a snapshot would do, so that changes which are far larger count as a gap
     */
    Delivery changesSince(String checkpoint, Path folder, boolean orSnapshot);
}
