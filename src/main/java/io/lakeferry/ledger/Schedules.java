package io.lakeferry.ledger;

import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** When each scheduled load is due next. */
public record Schedules(Ledger ledger) {
    /** Empty unless a time was kept under this very schedule. */
    public Optional<Instant> find(String loadId, String schedule) {
        return ledger.read(handle -> handle.select(
                        "SELECT due_at FROM due_time WHERE load_id = ? AND schedule = ?", loadId, schedule)
                .map((row, context) -> Instant.ofEpochMilli(row.getLong(1)))
                .findOne());
    }

    public void keep(String loadId, String schedule, Instant due) {
        ledger.write(handle -> handle.execute(
                "INSERT INTO due_time VALUES (?, ?, ?)"
                        + " ON CONFLICT (load_id) DO UPDATE SET schedule = excluded.schedule, due_at = excluded.due_at",
                loadId,
                schedule,
                due.toEpochMilli()));
    }

    /** By load id. */
    public SortedMap<String, Instant> all() {
        return ledger.read(handle -> handle.select("SELECT load_id, due_at FROM due_time")
                .reduceResultSet(new TreeMap<String, Instant>(), (times, row, context) -> {
                    times.put(row.getString(1), Instant.ofEpochMilli(row.getLong(2)));
                    return times;
                }));
    }

    public void forgetAllBut(Collection<String> loadIds) {
        all().keySet().stream()
                .filter(id -> !loadIds.contains(id))
                .forEach(id -> ledger.write(handle -> handle.execute("DELETE FROM due_time WHERE load_id = ?", id)));
    }
}
