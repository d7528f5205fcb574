package io.lakeferry.load;

import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Transfer;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files of a listing as one batch that replaces its table: all of them, or none. */
final class SnapshotWork implements SourceWork {
    private final RunContext run;
    private final Holds holds;

    /** Whether the table mirrors the whole source, and not only its new files. */
    private final boolean mirrors;

    private final List<StagedFile> staged = new ArrayList<>();
    private List<SourceFile> due = List.of();
    private final Attempts attempts;

    SnapshotWork(RunContext run) {
        this.run = run;
        this.holds = run.holds();
        this.attempts = new Attempts(run.load());
        this.mirrors = run.options().action() == Action.REPLACE;
    }

    @Override
    public boolean isIdle(@Nullable String tableId) {
        return dueFiles(tableId).isEmpty();
    }

    private List<SourceFile> dueFiles(@Nullable String tableId) {
        HistoryCache loaded = run.loaded(tableId);
        Map<String, String> stamps = run.stamps(tableId);
        // A mirror reads loaded files again, so one of those may be what has failed.
        List<SourceFile> files = holds.unknownFiles(mirrors ? Map.of() : stamps);
        if (mirrors && loaded != null) {
            files = holds.unskipped();
            if (isMirror(loaded) && stampsOf(files).equals(stamps)) {
                holds.unknownFiles(stamps);
                return List.of();
            }
        }
        return holds.hasFailures() || !holds.listing().unsettled().isEmpty() ? List.of() : files;
    }

    private static boolean isMirror(HistoryCache loaded) {
        return loaded.isAllBy(Action.REPLACE.stored());
    }

    private static Map<String, String> stampsOf(List<SourceFile> files) {
        return files.stream().collect(Collectors.toMap(SourceFile::address, SourceFile::stamp));
    }

    @Override
    public boolean hasMore(Position at) {
        due = attempts.isOpen() ? dueFiles(at.tableId()) : List.of();
        return !due.isEmpty();
    }

    @Override
    public Optional<Draft> stage(Position at) {
        attempts.begin();
        staged.clear();
        Ownership.requireNoOtherLoad(run, at);
        if (mirrors && (isOnlyTouched(at) || isOutdated())) {
            return Optional.empty();
        }
        List<Shipment> shipments = new ArrayList<>();
        Optional<Draft> draft = Optional.empty();
        try {
            draft = read(at, at.table(), shipments).filter(whole -> isWanted(at, whole));
            return draft;
        } finally {
            if (draft.isEmpty()) {
                discard(shipments);
            }
        }
    }

    private void discard(List<Shipment> shipments) {
        shipments.forEach(
                shipment -> Cleanup.discard(run.services(), shipment.cargo().blobs()));
        shipments.clear();
    }

    private boolean isOnlyTouched(Position at) {
        HistoryCache loaded = run.loaded(at.tableId());
        if (loaded == null
                || !isMirror(loaded)
                || !stampsOf(due).keySet().equals(loaded.stamps().keySet())) {
            return false;
        }
        return due.stream().allMatch(known(at)::isAsLoaded);
    }

    /** When one file of a delivery has changed, the others that were written again too belong with it. */
    private Predicate<SourceFile> deliveredAgain(Position at) {
        Known known = known(at);
        Set<String> batches = due.stream()
                .flatMap(file -> known
                        .before(file)
                        .filter(before -> Action.of(before.action()) != Action.SKIP && known.differs(before, file))
                        .stream())
                .map(LoadedFile::batchId)
                .collect(Collectors.toSet());
        return file -> known.before(file)
                .filter(before -> batches.contains(before.batchId()))
                .isPresent();
    }

    private Known known(Position at) {
        return new Known(
                run.loaded(at.tableId()), holds, count -> run.services().stop().check());
    }

    /** Another process may have mirrored a later listing while this one waited for the warehouse. */
    private boolean isOutdated() {
        Source source = run.load().source();
        if (!source.listsEverything()
                || stampsOf(source.list().ready())
                        .equals(stampsOf(holds.listing().ready()))) {
            return false;
        }
        holds.sourceChanged();
        return true;
    }

    /** Empty if a file fails. Each set of columns is read into the table as the sets before it would leave it. */
    private Optional<Draft> read(Position at, @Nullable Table start, List<Shipment> shipments) {
        Predicate<SourceFile> readsAgain = mirrors ? file -> true : deliveredAgain(at);
        Table table = start;
        Map<String, Column> columns = new LinkedHashMap<>();
        for (List<SourceFile> left = due; !left.isEmpty(); ) {
            BatchStager.Batch batch = new BatchStager(run, at, table, true, readsAgain).stage(left);
            shipments.add(batch.shipment());
            Optional<Table> mended = at.table() == null && table != null
                    ? new LateTypes(run, at, table).mending(batch, left)
                    : Optional.empty();
            if (mended.isPresent()) {
                discard(shipments);
                staged.clear();
                left.forEach(holds::takeBackFailure);
                return read(at, mended.get(), shipments);
            } else if (batch.stopped()) {
                return Optional.empty();
            }
            staged.addAll(batch.files());
            left = batch.later();
            List<Column> brought = batch.cargo().columns();
            brought.forEach(column -> columns.put(column.name(), column));
            if (!brought.isEmpty()) {
                table = table == null ? Tables.planned(at.name(), brought) : table.with(brought);
            }
        }
        Action action = run.options().action();
        Draft draft = new Draft(
                action,
                run.load().id(),
                List.copyOf(shipments),
                List.copyOf(columns.values()),
                new Transfer.Overwrite());
        // The warehouse needs columns to read files as they are into.
        return Optional.of(draft.isAsGiven() && table != null ? draft.withColumns(table.dataColumns()) : draft);
    }

    /** Files without rows empty a mirror, but create no table. */
    private boolean isWanted(Position at, Draft draft) {
        if (draft.hasRows() || (at.table() != null && !staged.isEmpty())) {
            return true;
        }
        staged.forEach(file -> holds.withoutRows(file.source(), file.entry().sha256()));
        return false;
    }

    @Override
    public List<StagedFile> staged() {
        return List.copyOf(staged);
    }

    @Override
    public void committed() {
        run.committed(staged);
    }

    @Override
    public void notCommitted(@Nullable WarehouseFailure refusal) {
        attempts.failed(refusal);
    }
}
