package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a draft into the table's next batch. Whatever can be known to fail does so here, before the manifest exists. */
record Sealer(LoadServices services, History history, boolean createSchema) {
    private static final Logger LOG = LoggerFactory.getLogger(Sealer.class);

    /** The position has the table, also where sealing created it. */
    record Sealed(Position at, Manifest manifest) {}

    /** Empty if another process was first. The parts of a draft that is certainly not sealed are deleted. */
    Optional<Sealed> seal(Position start, Draft draft) {
        Optional<Sealed> prepared;
        try {
            prepared = prepare(start, draft);
        } catch (Failure failure) {
            discard(draft);
            throw failure;
        }
        Optional<Sealed> sealed = prepared.filter(this::createIfAbsent);
        if (sealed.isEmpty()) {
            discard(draft);
        }
        return sealed;
    }

    private void discard(Draft draft) {
        new Cleanup(services).discard(draft.cargo().blobs());
    }

    private Optional<Sealed> prepare(Position start, Draft draft) {
        Table planned = Objects.requireNonNullElseGet(
                start.table(), () -> Tables.planned(start.name(), draft.cargo().columns()));
        // Spelling the statement refuses an option or a name that the warehouse cannot take.
        Manifest rehearsal = Manifest.of(start, planned, "", draft, 0);
        services.warehouse().routeHeaders(rehearsal.copy());
        new Rejects(services, history, rehearsal).ensureTable();

        Optional<Position> withTable = start.table() == null ? create(start, planned) : Optional.of(start);
        return withTable.map(at -> new Sealed(at, manifest(at, draft)));
    }

    private Manifest manifest(Position at, Draft draft) {
        Table table = Objects.requireNonNull(at.table());
        return Manifest.of(
                at,
                table,
                UUID.randomUUID().toString(),
                draft,
                services.warehouse().version(table));
    }

    private boolean createIfAbsent(Sealed sealed) {
        return services.stage()
                .createIfAbsent(
                        sealed.at().blobs().manifest(sealed.at().next()), ManifestFormat.write(sealed.manifest()));
    }

    /** Empty if another process has made or filled the table in a way that the draft did not see. */
    private Optional<Position> create(Position at, Table planned) {
        Tables.create(services.warehouse(), at.name(), planned.columns(), createSchema);
        Position now = history.catchUp();
        Table table = now.table();
        List<Column> columns = planned.dataColumns();
        if (table == null
                || now.batch() != at.batch()
                || !table.dataColumns().equals(columns)
                || !services.ledger().history(table.id()).isEmpty()) {
            return Optional.empty();
        }
        String described = columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", ", " (", ")"));
        LOG.info("Created table {}{}", at.name(), columns.isEmpty() ? "" : described);
        return Optional.of(now);
    }
}
