package io.lakeferry.load;

import io.lakeferry.ledger.Totals;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.Table;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and checks what a run would, and shows it instead of sealing it. */
record DryRun(LoadServices services, History history, LoadOptions options) {
    private static final Logger LOG = LoggerFactory.getLogger(DryRun.class);

    Totals run(SourceWork work) {
        Position at = history.catchUp();
        if (at.historyId() != null
                && services.stage().read(at.blobs().manifest(at.next())).isPresent()) {
            LOG.warn("A run would first finish batch {}, which is staged. Its files show as new here.", at.next());
        }
        Totals totals = Totals.NONE;
        while (work.hasMore(at)) {
            Tables.requireCreatable(at, options);
            Draft draft = work.stage(at).orElse(null);
            if (draft == null || draft.action() == Action.SKIP) {
                continue;
            }
            Table table = at.table() == null ? Tables.planned(at.name(), draft.columns()) : at.table();
            if (at.table() == null) {
                Tables.clustering(table, options);
            } else if (!draft.isAsGiven() && !draft.isInScratch()) {
                Tables.requireNoGreatLoss(
                        services.warehouse(), at, draft.totals().rows(), options);
            }
            List<PlannedBatch.File> files = work.staged().stream()
                    .map(file -> new PlannedBatch.File(
                            file.source().name(), file.source().size(), file.result()))
                    .toList();
            List<ColumnChange> changes = ColumnChange.toTake(table, draft.columns());
            Manifest manifest = Manifest.of(at, table, draft, 0);
            services.operator()
                    .planned(new PlannedBatch(
                            at.name().toString(),
                            at.table() == null,
                            files,
                            draft.columns(),
                            changes,
                            statements(at, manifest)));
            totals = totals.plus(draft.totals());
            at = new Position(at.name(), table.with(draft.columns()), at.historyId(), at.next(), false);
        }
        return totals;
    }

    private String statements(Position at, Manifest manifest) {
        if (!manifest.action().usesScratch()) {
            return services.copyRoute().preview(manifest.copy());
        }
        Scratch scratch = Scratch.of(services, history, at, manifest);
        return Stream.concat(
                        scratch.copies().stream().map(services.copyRoute()::preview),
                        services.warehouse().dialect().statements(scratch.transfer()).stream())
                .collect(Collectors.joining(";\n"));
    }
}
