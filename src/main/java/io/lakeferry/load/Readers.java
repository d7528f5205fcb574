package io.lakeferry.load;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.BatchReader;
import io.lakeferry.read.Destination;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.RowSink;
import io.lakeferry.read.Verdict;
import io.lakeferry.read.parquet.ParquetReader;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The readers of one batch, set up for its table and its load's options. They keep what earlier passes have learnt. */
final class Readers {
    private static final Logger LOG = LoggerFactory.getLogger(Readers.class);
    private static final RowSink NOWHERE = (bytes, length) -> {};

    private final RunContext run;
    private final LoadOptions options;
    private final Position at;
    private final Destination destination;
    private final Map<String, String> conventions;
    private final BatchReader rows;
    private final ParquetReader parquet;

    Readers(RunContext run, Position at, @Nullable Table table) {
        this.run = run;
        this.options = run.options();
        this.at = at;
        // Within its first batch a new table's columns are not settled, whatever schemaChange says.
        boolean mayChange = table != null && (at.table() == null || options.mayChange(table));
        this.destination = options.action() == Action.MERGE
                ? options.merging.destination(table, mayChange)
                : new Destination(table, mayChange, Map.of(), false, false);
        this.conventions = run.history().ledger().conventions(run.load().id());
        this.rows = new BatchReader(options.reading, destination, conventions);
        this.parquet = new ParquetReader(options.reading, destination, conventions);
    }

    Packer newPacker(Uploads uploads) {
        if (options.stageAs == LoadOptions.StageAs.ORIGINAL) {
            return new OriginalPacker(options.asGiven(destination.table(), false), uploads);
        }
        Path copy = run.services().temporary(at, ".scratch");
        return new ContentPacker(
                new RowPacker(rows, uploads, this::whenReady),
                new ParquetPacker(parquet, uploads, copy, this::whenReady));
    }

    /** Empty if the rows cannot be read. */
    Optional<String> rowsHash(SourceFile file) {
        try {
            return readAside(file, destination).map(result -> result.digest().hash());
        } catch (BadFile unreadable) {
            return Optional.empty();
        }
    }

    /** The columns in which the file has values, as a new table for it alone would have them; none if it is bad. */
    List<Column> guess(SourceFile file) {
        BatchReader reader = new BatchReader(options.reading, Destination.of(null), conventions);
        try {
            while (true) {
                readAside(file, reader);
                if (reader.finish() instanceof Verdict.Ready ready) {
                    return ready.columns().stream()
                            .filter(column -> !ready.blank().contains(column.name()))
                            .toList();
                }
            }
        } catch (BadFile bad) {
            return List.of();
        }
    }

    /** How many of the file's rows the table would refuse. A file that fails counts for more than any other. */
    long badRows(SourceFile file) {
        try {
            return readAside(file, destination).map(FileResult::rejected).orElse(0L);
        } catch (BadFile bad) {
            return Long.MAX_VALUE;
        }
    }

    /** A file without rows may delete rows only if it is plainly that: an upload cut short or an error page is not. */
    void requireHeader(SourceFile file) {
        if (options.stageAs == LoadOptions.StageAs.ORIGINAL) {
            throw new BadFile(
                    file.name() + " is empty, as an upload that failed would be. Remove it, or use the skip command.");
        }
        readAside(file, new Destination(destination.table(), destination.mayChange(), Map.of(), false, true));
    }

    private Optional<FileResult> readAside(SourceFile file, Destination into) {
        return readAside(file, new BatchReader(options.reading, into, conventions));
    }

    private Optional<FileResult> readAside(SourceFile file, BatchReader reader) {
        try (HashedInput input =
                new HashedInput(file, count -> run.services().stop().check())) {
            return reader.read(input, 1, null, NOWHERE, NOWHERE);
        }
    }

    private void whenReady(Verdict.Ready ready) {
        ready.warnings().forEach(LOG::warn);
        if (!ready.remembered().equals(conventions)) {
            run.history().ledger().remember(run.load().id(), ready.remembered());
        }
    }
}
