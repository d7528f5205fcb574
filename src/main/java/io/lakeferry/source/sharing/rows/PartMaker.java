package io.lakeferry.source.sharing.rows;

import io.lakeferry.read.format.Shown;
import io.lakeferry.read.parquet.Engine;
import io.lakeferry.read.parquet.ParquetFile;
import io.lakeferry.source.Delivery.Field;
import io.lakeferry.source.Delivery.Part;
import io.lakeferry.source.Delivery.Value;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import io.lakeferry.source.sharing.client.FileListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Downloads a listing's files and makes parts of them. Many threads may download, and one at a time converts. */
final class PartMaker implements AutoCloseable {
    private final String table;
    private final FileListing listing;
    private final DeltaSchema schema;
    private final ZoneId zone;
    private final List<String> names;
    private final List<Value> rewrittenValues;
    private final String rewrittenLayout;

    /** DuckDB spreads one statement over its threads, and has one limit of memory for all. */
    private final Lock turn = new ReentrantLock();

    private @Nullable Engine engine;

    /** Some of a file's rows, as they were written out. */
    private record Written(Path path, long rows, boolean removes) {}

    PartMaker(String table, FileListing listing, DeltaSchema schema, ZoneId zone) {
        this.table = table;
        this.listing = listing;
        this.schema = schema;
        this.zone = zone;
        names = IntStream.rangeClosed(1, schema.fields().size())
                .mapToObj(number -> "c" + number)
                .toList();
        rewrittenValues = names.stream().<Value>map(Field::new).toList();
        rewrittenLayout = "rewritten " + schema.digest();
    }

    /** The parts lie at the path or beside it. After a failure, other files may too. */
    List<Part> parts(FileChange change, Path download) throws IOException, InterruptedException {
        FileAction action = change.file();
        Positions deleted = Positions.deleted(listing, action, name(action));
        Positions before =
                change.replaced() == null ? null : Positions.deleted(listing, change.replaced(), name(action));
        listing.download(action, download);
        long bytes = Files.size(download);
        boolean removes = action.kind() == Kind.REMOVE;
        turn.lockInterruptibly();
        try {
            DataFile file = open(action, download, deleted);
            if (action.kind() == Kind.CDC) {
                return rewritten(file, feed(file), bytes);
            } else if (before != null) {
                requireWithin(file, before);
                return rewritten(
                        file,
                        List.of(only(file, deleted.without(before), true), only(file, before.without(deleted), false)),
                        bytes);
            }
            Optional<List<Value>> values =
                    deleted.count() == 0 && file.rows() > 0 ? file.untouched() : Optional.empty();
            return values.isPresent()
                    ? List.of(new Part(download, file.rows(), file.layout(values.get()), values.get(), removes, bytes))
                    : rewritten(file, List.of(except(file, deleted, names, removes)), bytes);
        } finally {
            turn.unlock();
        }
    }

    /** Puts at the path a snapshot's file that stands alone: with every column, under its own name. */
    void writeWhole(FileAction action, Path to) throws IOException {
        Positions deleted = Positions.deleted(listing, action, name(action));
        Path download = to.resolveSibling(to.getFileName() + ".scratch");
        try {
            listing.download(action, download);
            List<String> own = schema.fields().stream().map(DeltaField::name).toList();
            Files.move(
                    except(open(action, download, deleted), deleted, own, false).path(), to);
        } finally {
            Files.deleteIfExists(download);
        }
    }

    private String name(FileAction action) {
        return "File " + Shown.name(action.id()) + " of " + table;
    }

    private DataFile open(FileAction action, Path path, Positions deleted) throws IOException {
        if (engine == null) {
            engine = new Engine();
        }
        DataFile file = new DataFile(ParquetFile.open(engine, name(action), path), action, schema, zone);
        requireWithin(file, deleted);
        return file;
    }

    private static void requireWithin(DataFile file, Positions deleted) {
        if (!deleted.areWithin(file.rows())) {
            throw file.damaged("its deletion vector marks rows past its end");
        }
    }

    private List<Written> feed(DataFile file) {
        String type = file.changeType();
        Written removed = write(file, type + " IN ('delete', 'update_preimage')", names, true);
        Written added = write(file, type + " IN ('insert', 'update_postimage')", names, false);
        if (removed.rows + added.rows != file.rows()) {
            throw file.damaged("some of its rows have no known _change_type");
        }
        return List.of(removed, added);
    }

    private Written only(DataFile file, Positions rows, boolean removes) throws IOException {
        return counted(file, rows, false, names, removes);
    }

    private static Written except(DataFile file, Positions rows, List<String> names, boolean removes)
            throws IOException {
        return counted(file, rows, true, names, removes);
    }

    private static Written counted(DataFile file, Positions rows, boolean others, List<String> names, boolean removes)
            throws IOException {
        Path positions = file.scratch("positions");
        try {
            Written written = write(file, (others ? "NOT " : "") + rows.condition(positions), names, removes);
            long expected = others ? file.rows() - rows.count() : rows.count();
            if (written.rows != expected) {
                throw file.damaged("it gave " + Shown.count(written.rows, "row") + " and not " + expected);
            }
            return written;
        } finally {
            Files.deleteIfExists(positions);
        }
    }

    private static Written write(DataFile file, String condition, List<String> names, boolean removes) {
        Path to = file.scratch(removes ? "removed" : "added");
        return new Written(to, file.write(condition, names, to), removes);
    }

    private List<Part> rewritten(DataFile file, List<Written> written, long bytes) throws IOException {
        Files.delete(file.path());
        List<Part> parts = new ArrayList<>();
        for (Written some : written) {
            if (some.rows == 0) {
                Files.delete(some.path);
            } else {
                parts.add(new Part(
                        some.path,
                        some.rows,
                        rewrittenLayout,
                        rewrittenValues,
                        some.removes,
                        parts.isEmpty() ? bytes : 0));
            }
        }
        return parts;
    }

    @Override
    public void close() {
        turn.lock();
        try {
            if (engine != null) {
                engine.close();
            }
        } finally {
            turn.unlock();
        }
    }
}
