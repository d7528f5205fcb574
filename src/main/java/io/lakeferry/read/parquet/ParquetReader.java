package io.lakeferry.read.parquet;

import io.lakeferry.read.Destination;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.Naming;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.RowSink;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.read.Verdict;
import io.lakeferry.table.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the Parquet files of one batch, one after another, into Parquet parts that one statement loads without loss.
 * DuckDB starts with the first file. Not safe for several threads.
 */
public final class ParquetReader implements AutoCloseable {
    /** Takes the bad rows that maxRejects allows, as staged records. */
    public interface Rejects extends RowSink {
        /** Throws away those of the file at hand. */
        void clear();
    }

    /**
     * How a statement reads the parts.
     *
     * @param fields the field that fills each column
     */
    public record Layout(List<Column> columns, List<String> fields, boolean untouched) {}

    private record Read(List<Footer.Node> schema, Layout layout, Plan plan, Verdict.@Nullable Ready verdict) {}

    private final ReadOptions options;
    private final Naming naming;
    private final Destination destination;
    private final Set<String> finer = new HashSet<>();
    private final Map<String, Column> widened = new HashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private Map<String, String> remembered;
    private @Nullable Engine engine;
    private @Nullable AddedValues added;
    private @Nullable Read first;
    private @Nullable Read last;
    private boolean readAgain;

    /** Starts a batch. New columns take the files' own types. */
    public ParquetReader(ReadOptions options, Destination destination, Map<String, String> remembered) {
        this.options = options;
        this.naming = options.naming();
        this.destination = destination;
        this.remembered = remembered;
    }

    /**
     * Makes a part of a file. Throws BadFile, and IOException only for trouble with the disk.
     *
     * @param copy the file, under a name that ends in {@code .scratch}; afterwards the part
     * @return empty for a file that cannot share a statement with those that were kept; its digest is left blank
     */
    public Optional<FileResult> read(String name, Path copy, int ordinal, Rejects rejects) throws IOException {
        // A name that does not fit fails before any work is done.
        naming.added().valuesFor(name);
        if (engine == null) {
            engine = new Engine();
        }
        ParquetFile file = ParquetFile.open(engine, name, copy);
        if (file.footer().rows() == 0) {
            Survey.of(file, List.of());
            return Optional.of(result(0, 0, List.of(), List.of()));
        } else if (first != null && !first.schema().equals(file.footer().columns())) {
            return Optional.empty();
        }
        Plan plan = new Plan(file, options, naming, soFar(), finer);
        Layout layout = layout(file, plan);
        if (first != null && !first.layout().equals(layout)) {
            readAgain |= (destination.table() == null || destination.mayChange()) && finer.addAll(plan.finer);
            return Optional.empty();
        }
        last = new Read(file.footer().columns(), layout, plan, null);
        if (plan.needsValueRules()) {
            return Optional.of(check(file, plan, ordinal, rejects));
        } else if (!layout.untouched()) {
            file.requireAllRows(
                    rewrite(file, plan, destination.numbered() ? file.numbered() : file.from(), ParquetFile.NUMBER));
        }
        return Optional.of(result(file.footer().rows(), 0, plan.mapping, plan.notes));
    }

    private Destination soFar() {
        return destination.with(destination.columns().stream()
                .map(column -> widened.getOrDefault(column.name(), column))
                .toList());
    }

    private Layout layout(ParquetFile file, Plan plan) {
        // The file that widened a column was rewritten, and all parts of a batch are alike.
        boolean untouched = plan.leavesFileUntouched() && widened.isEmpty();
        return new Layout(
                plan.columns(),
                IntStream.range(0, plan.passages.size())
                        .mapToObj(i -> untouched
                                ? file.columns()
                                        .get(plan.passages.get(i).position())
                                        .name()
                                : rewrittenName(i))
                        .toList(),
                untouched);
    }

    private FileResult check(ParquetFile file, Plan plan, int ordinal, Rejects rejects) throws IOException {
        try (CheckedValues values =
                new CheckedValues(file, plan.passages, options, remembered, destination.mayChange())) {
            CheckedValues.Outcome outcome = values.check(ordinal, rejects);
            FileResult checked = outcome.result();
            if (checked.rows() > 0) {
                plan.widen(outcome.verdict().columns());
            }
            long written = checked.rows() == 0 ? 0 : rewrite(file, plan, values.from(), values.number());
            if (written != checked.rows()) {
                throw new IllegalStateException(written + " of " + checked.rows() + " rows were rewritten.");
            }
            last = new Read(file.footer().columns(), layout(file, plan), plan, outcome.verdict());
            Set<String> notes = new LinkedHashSet<>(plan.notes);
            notes.addAll(checked.notes());
            return result(checked.rows(), checked.rejected(), plan.mapping, List.copyOf(notes));
        }
    }

    private long rewrite(ParquetFile file, Plan plan, String from, String number) throws IOException {
        List<String> values = new ArrayList<>();
        for (Passage passage : plan.passages) {
            Conversion.Way way = passage.way();
            values.add(Conversion.cast(
                    way == null ? CheckedValues.value(values.size()) : way.sql(),
                    passage.column().type()));
        }
        if (added == null && !plan.added.isEmpty()) {
            added = new AddedValues(plan.added, options, destination, remembered);
        }
        values.addAll(added == null ? List.of() : added.read(file.name()));
        String select = IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) + " AS " + rewrittenName(i))
                .collect(Collectors.joining(
                        ", ", "", destination.numbered() ? ", " + number + " AS " + Column.ROW.name() : ""));
        Path part = file.scratch("part");
        try {
            long rows = file.engine()
                    .writeParquet(file.name(), "SELECT " + select + " FROM " + from, plan.passages.size(), part);
            Files.move(part, file.path(), StandardCopyOption.REPLACE_EXISTING);
            return rows;
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private static String rewrittenName(int index) {
        return "c" + (index + 1);
    }

    private static FileResult result(long rows, long rejected, List<FileResult.Mapping> mapping, List<String> notes) {
        return new FileResult(
                rows, rejected, new RowsDigest(rows + rejected, ""), mapping, notes, ParquetFormat.CHOICES);
    }

    /** The file that was read last joins the batch. */
    public void keep() {
        Read kept = Objects.requireNonNull(last);
        if (first == null || !kept.plan().widened.isEmpty()) {
            readAgain |= first != null;
            first = kept;
        }
        widened.putAll(kept.plan().widened);
        finer.addAll(kept.plan().finer);
        Verdict.Ready verdict = kept.verdict();
        if (verdict != null) {
            remembered = verdict.remembered();
            warnings.addAll(verdict.warnings());
        }
    }

    /** Of the files that were kept in this pass, of which there is at least one. */
    public Layout layout() {
        Layout own = Objects.requireNonNull(first).layout();
        if (added == null || !(added.verdict() instanceof Verdict.Ready ready)) {
            return own;
        }
        List<Column> columns =
                Stream.concat(own.columns().stream(), ready.columns().stream()).toList();
        return new Layout(
                columns,
                IntStream.range(0, columns.size())
                        .mapToObj(ParquetReader::rewrittenName)
                        .toList(),
                false);
    }

    /** Whether the parts can be loaded, or a later file has changed a column's type. */
    public Verdict verdict() {
        Verdict ofAdded = added == null ? null : added.verdict();
        if (readAgain || ofAdded instanceof Verdict.ReadAgain) {
            return new Verdict.ReadAgain();
        } else if (ofAdded instanceof Verdict.Ready ready) {
            warnings.addAll(ready.warnings());
        }
        return new Verdict.Ready(layout().columns(), List.copyOf(warnings), remembered, Map.of(), Set.of());
    }

    /** Ends a pass over the files. Another may follow. */
    @Override
    public void close() {
        first = null;
        readAgain = false;
        if (engine != null) {
            engine.close();
            engine = null;
        }
    }
}
