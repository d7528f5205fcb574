package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.Failure;
import io.lakeferry.source.sharing.client.DeletionVector;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileListing;
import io.lakeferry.table.DuckDbWords;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Some rows of a file, counted from 0. */
final class Positions {
    private static final int MAGIC = 1_681_511_377;

    private final Roaring64NavigableMap bitmap = new Roaring64NavigableMap();

    /** The rows that the action's deletion vector marks, if it has one. */
    static Positions deleted(FileListing listing, FileAction action, String file) {
        Positions deleted = new Positions();
        DeletionVector vector = action.deletionVector();
        if (vector == null) {
            return deleted;
        }
        DataInputStream bytes = new DataInputStream(new ByteArrayInputStream(listing.deletionVector(action)));
        String damaged = file + " has a damaged deletion vector. Tell the provider.";
        try {
            if (Integer.reverseBytes(bytes.readInt()) != MAGIC) {
                throw new IOException("It has another magic number.");
            }
            deleted.bitmap.deserializePortable(bytes);
        } catch (IOException | RuntimeException malformed) {
            throw new Failure(damaged, malformed);
        }
        if (deleted.count() != vector.cardinality()) {
            throw new Failure(damaged);
        }
        return deleted;
    }

    long count() {
        return bitmap.getLongCardinality();
    }

    boolean areWithin(long rows) {
        return bitmap.isEmpty() || Long.compareUnsigned(bitmap.last(), rows) < 0;
    }

    Positions without(Positions others) {
        Positions rest = new Positions();
        rest.bitmap.or(bitmap);
        rest.bitmap.andNot(others.bitmap);
        return rest;
    }

    /** DuckDB's condition for these rows. They may be millions, so it reads them from the given file. */
    String condition(Path scratch) throws IOException {
        if (bitmap.isEmpty()) {
            return "false";
        }
        try (Writer lines = Files.newBufferedWriter(scratch)) {
            for (LongIterator each = bitmap.getLongIterator(); each.hasNext(); ) {
                lines.write(each.next() + "\n");
            }
        }
        return "file_row_number IN (FROM read_csv(" + DuckDbWords.path(scratch.toString())
                + ", columns = {'position': 'BIGINT'}, header = false, auto_detect = false, hive_partitioning = false))";
    }
}
