package io.lakeferry.load;

import io.lakeferry.read.Destination;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A new table's types come from all rows, but its files are read one set of columns after another. This finds the
 * columns to which the earlier sets gave a type that a later one does not fit.
 *
 * @param planned the table as the earlier sets would leave it
 */
record LateTypes(RunContext run, Position at, Table planned) {
    private static final Logger LOG = LoggerFactory.getLogger(LateTypes.class);
    private static final Set<Kind> EXACT_NUMBERS =
            Set.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.DECIMAL);
    private static final Set<Kind> TIMES = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ);

    /** The table with other types, if these are why rows were bad in the batch that was read from the files. */
    Optional<Table> mending(BatchStager.Batch batch, List<SourceFile> files) {
        Stream<SourceFile> withRejects = batch.files().stream()
                .filter(file -> file.entry().rejected() > 0)
                .map(StagedFile::source);
        return Stream.concat(withRejects, files.stream().filter(run.holds()::hasFailed))
                .map(this::changesFor)
                .filter(changes -> !changes.isEmpty())
                .findFirst()
                .map(planned::with);
    }

    private List<Column> changesFor(SourceFile file) {
        List<Column> differing = new ArrayList<>();
        for (Column own : new Readers(run, at, null).guess(file)) {
            Column earlier = Destination.find(planned.dataColumns(), own.name()).orElse(own);
            ColumnType common = common(earlier.type(), own.type());
            if (!common.equals(earlier.type())) {
                differing.add(new Column(earlier.name(), common));
            }
        }
        if (differing.isEmpty()) {
            return differing;
        }
        // A column may read otherwise by itself and still fit, as a lone Y does among booleans.
        Table widest = planned.with(differing);
        long unavoidable = badRows(file, widest);
        List<Column> needed = new ArrayList<>();
        for (Column change : differing) {
            Column earlier = planned.column(change.name()).orElseThrow();
            boolean isText = change.type().kind() == Kind.STRING;
            if (isText && badRows(file, widest.with(List.of(earlier))) <= unavoidable) {
                continue;
            }
            needed.add(change);
            if (isText) {
                LOG.warn(
                        "Column {} is text, and not {}, because of values in {}. To refuse them, set types.",
                        earlier.name(),
                        earlier.type(),
                        file.name());
            }
        }
        return needed;
    }

    private long badRows(SourceFile file, Table table) {
        return new Readers(run, at, table).badRows(file);
    }

    /** Exact numbers widen as they are read. */
    private static ColumnType common(ColumnType earlier, ColumnType later) {
        List<Kind> both = List.of(earlier.kind(), later.kind());
        if (TIMES.containsAll(both)) {
            return earlier.kind() == Kind.DATE ? later : earlier;
        }
        boolean stays =
                earlier.kind() == later.kind() || earlier.kind() == Kind.OTHER || EXACT_NUMBERS.containsAll(both);
        return stays ? earlier : ColumnType.STRING;
    }
}
