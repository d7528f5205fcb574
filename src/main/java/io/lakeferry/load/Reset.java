package io.lakeferry.load;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Forgets which files a table has loaded. The forgetting is itself a batch in history, where other ledgers find it. */
public final class Reset {
    /** What a reset would forget. The rows are those that the table holds now. */
    public record Preview(String table, List<LoadedFile> files, long rowsInTable) {}

    private final LoadServices services;
    private final History history;
    private final @Nullable String loadId;
    private final @Nullable String address;

    /** With a load's id or a file's address, only that load's files or that file is forgotten. */
    public Reset(LoadServices services, TableName target, @Nullable String loadId, @Nullable String address) {
        this.address = address;
        this.services = services;
        this.history = new History(services, target);
        this.loadId = loadId;
    }

    public Preview preview() {
        Position at;
        try {
            at = history.catchUp();
        } catch (History.WentBack lost) {
            if (loadId != null || address != null) {
                throw new UsageFailure("History has lost batches of "
                        + lost.at().name() + ", so other files would be forgotten too. Reset the whole table.");
            }
            at = lost.at();
        }
        if (at.table() == null) {
            throw new UsageFailure("There is no table " + at.name() + ", so there is nothing to reset: a dropped table"
                    + " starts afresh by itself. The status command lists the loads.");
        }
        long rows = services.warehouse().count(at.name());
        if (address != null && files(at).isEmpty()) {
            throw new UsageFailure(at.name() + " has loaded no file " + address + ".");
        }
        return new Preview(at.name().toString(), files(at), rows);
    }

    public void run() {
        TargetLedger ledger = history.ledger();
        ledger.setFinished(false);
        CommitOrder order = new CommitOrder(services, history, LoadOptions.of(Map.of()));
        try {
            order.run(new Forgetting());
        } catch (History.WentBack lost) {
            services.ledger().history(String.valueOf(lost.at().tableId())).clear();
            order.run(new Forgetting());
        }
        ledger.release(ledger.held().stream()
                .filter(held -> isChosen(held.origin().loadId(), held.address()))
                .map(HeldFile::address)
                .toList());
        if (address == null) {
            ledger.forgetConventions(loadId);
        }
    }

    private List<LoadedFile> files(Position at) {
        String tableId = at.tableId();
        return tableId == null
                ? List.of()
                : services.ledger().history(tableId).files().stream()
                        .filter(file -> isChosen(file.loadId(), file.address()))
                        .toList();
    }

    private boolean isChosen(String ofLoad, String ofFile) {
        return (loadId == null || loadId.equals(ofLoad)) && (address == null || address.equals(ofFile));
    }

    /** Goes on until the ledger, which follows history, shows none of the files. */
    private final class Forgetting implements Work {
        @Override
        public boolean hasMore(Position at) {
            return !files(at).isEmpty();
        }

        @Override
        public Optional<Draft> stage(Position at) {
            List<Manifest.File> entries = files(at).stream()
                    .limit(Shipment.MAX_FILES)
                    .map(file -> new Manifest.File(
                            file.address(),
                            file.stamp(),
                            file.size(),
                            file.sha256(),
                            file.head(),
                            0,
                            file.rowsHash(),
                            0,
                            0))
                    .toList();
            return entries.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Draft.withoutRows(Action.FORGET, "reset", entries));
        }

        @Override
        public void committed() {}

        @Override
        public void notCommitted(@Nullable WarehouseFailure refusal) {}
    }
}
