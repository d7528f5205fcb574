package io.lakeferry.load;

import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Dialect;
import io.lakeferry.warehouse.Warehouse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What history tells of a source's table, and the ledger does not keep. */
record TableTrail(RunContext run, Position at, String address) {
    private record Entry(long batch, Action action, String address) {}

    /** Whether the last batch that may have changed the target's rows put the source's in place of all. */
    boolean lastReplacedAll() {
        return last(at.tableId(), "action NOT IN ('" + Action.SKIP.stored() + "', '" + Action.FORGET.stored() + "')")
                .filter(last -> last.address().equals(address))
                .filter(last -> last.action().replacesTable() || last.action() == Action.MIRROR)
                .isPresent();
    }

    /** The batch in which the source was last forgotten for the target. */
    Optional<Long> lastReset() {
        return last(at.tableId(), is("address", address) + " AND " + is("action", Action.FORGET.stored()))
                .map(Entry::batch);
    }

    /** Whether this load has taken the source's rows to the other table. */
    boolean leadsTo(TableName other) {
        return last(
                        run.services().warehouse().tableId(other).orElse(null),
                        is("address", address) + " AND "
                                + is("load_id", run.load().id()))
                .isPresent();
    }

    private String is(String column, String text) {
        return column + " = " + run.services().warehouse().dialect().literal(text);
    }

    private Optional<Entry> last(@Nullable String tableId, String condition) {
        if (tableId == null || at.historyId() == null) {
            return Optional.empty();
        }
        Warehouse warehouse = run.services().warehouse();
        Dialect sql = warehouse.dialect();
        return warehouse.query(
                "SELECT batch, action, address FROM " + sql.name(run.history().workTable(History.TABLE)) + " WHERE "
                        + is("table_id", tableId) + " AND " + condition + " ORDER BY batch DESC LIMIT 1",
                rows -> rows.next()
                        ? Optional.of(new Entry(rows.getLong(1), Action.of(rows.getString(2)), rows.getString(3)))
                        : Optional.empty());
    }
}
