package io.lakeferry.load;

import io.lakeferry.ledger.Totals;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and checks what a run would, and shows it instead of sealing it. */
record DryRun(LoadServices services, History history, LoadOptions options) {
    private static final Logger LOG = LoggerFactory.getLogger(DryRun.class);

    Totals run(FileWork work) {
        Position at = history.catchUp();
        if (at.historyId() != null
                && services.stage().read(at.blobs().manifest(at.next())).isPresent()) {
            LOG.warn("A run would first finish batch {}, which is staged. Its files show as new here.", at.next());
        }
        Totals totals = Totals.NONE;
        while (work.hasMore(at)) {
            Tables.requireCreatable(at, options);
            Optional<Draft> draft = work.stage(at);
            if (draft.isEmpty()) {
                continue;
            }
            List<Column> columns = draft.get().cargo().columns();
            Table table = at.table() == null ? Tables.planned(at.name(), columns) : at.table();
            Manifest manifest = Manifest.of(at, table, "BATCH-ID", draft.get(), 0);
            List<PlannedBatch.File> files = work.staged().stream()
                    .map(file -> new PlannedBatch.File(
                            file.source().name(), file.source().size(), file.result()))
                    .toList();
            services.operator()
                    .planned(new PlannedBatch(
                            at.name().toString(),
                            at.table() == null,
                            files,
                            columns,
                            services.copyRoute().preview(manifest.copy())));
            totals = totals.plus(manifest.totals());
            at = new Position(at.name(), table, at.historyId(), at.next());
        }
        return totals;
    }
}
