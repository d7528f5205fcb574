package io.lakeferry.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.HandleConsumer;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** What the ledger holds for one table name on one warehouse. */
public final class TargetLedger {
    /**
     * What the last run found.
     *
     * @param tableId null if the table was absent
     * @param finished whether that run left nothing in the stage
     */
    public record State(String fullName, @Nullable String tableId, boolean finished) {}

    private final Ledger ledger;
    private final String warehouse;
    private final String name;
    private volatile @Nullable String run;

    TargetLedger(Ledger ledger, String warehouse, String name) {
        this.ledger = ledger;
        this.warehouse = warehouse;
        this.name = name;
    }

    public String warehouse() {
        return warehouse;
    }

    public String name() {
        return name;
    }

    String key() {
        return name + " on " + warehouse;
    }

    /** From now on it writes only while that run has not been taken over. */
    void belongTo(String runId) {
        run = runId;
    }

    private void write(HandleConsumer<RuntimeException> work) {
        String owner = run;
        ledger.write(handle -> {
            if (owner != null) {
                Runs.requireNotTakenOver(handle, owner);
            }
            work.useHandle(handle);
        });
    }

    /** Before any run, the table counts as absent and nothing as unfinished. */
    public State state() {
        Optional<State> stored = ledger.read(handle -> handle.select(
                        "SELECT coalesce(full_name, name), table_id, finished FROM target WHERE target = ?", key())
                .map((row, context) -> new State(row.getString(1), row.getString(2), row.getBoolean(3)))
                .findOne());
        return stored.orElse(new State(name, null, true));
    }

    /** What messages call the things that it is loaded from: "file" or "table". */
    public String unit() {
        String tableId = state().tableId();
        return tableId != null && ledger.history(tableId).isFromTable() ? "table" : "file";
    }

    public void setFinished(boolean finished) {
        write(handle -> {
            register();
            handle.execute("UPDATE target SET finished = ? WHERE target = ?", finished, key());
        });
    }

    void register() {
        ledger.write(handle -> handle.execute(
                "INSERT INTO target (target, warehouse, name, finished) VALUES (?, ?, ?, TRUE) ON CONFLICT DO NOTHING",
                key(),
                warehouse,
                name));
    }

    /** Notes which table the name means now. What was held back from a dropped table gets a new chance. */
    public void identify(String fullName, @Nullable String tableId) {
        State before = state();
        if (before.fullName().equals(fullName) && Objects.equals(before.tableId(), tableId)) {
            return;
        }
        write(handle -> {
            register();
            handle.execute("UPDATE target SET full_name = ?, table_id = ? WHERE target = ?", fullName, tableId, key());
            if (before.tableId() != null) {
                handle.execute("DELETE FROM held_file WHERE target = ?", key());
            }
        });
    }

    public List<HeldFile> held() {
        return ledger.read(handle -> handle.select("SELECT * FROM held_file WHERE target = ? ORDER BY address", key())
                .map((row, context) -> new HeldFile(
                        row.getString("address"),
                        HeldFile.State.valueOf(row.getString("state")),
                        new HeldFile.Origin(
                                row.getString("load_id"),
                                row.getString("source"),
                                row.getString("recipe"),
                                row.getString("options")),
                        row.getString("stamp"),
                        row.getLong("size"),
                        row.getString("sha256"),
                        row.getString("reason")))
                .list());
    }

    public void hold(HeldFile file) {
        write(handle -> {
            handle.execute("DELETE FROM held_file WHERE target = ? AND address = ?", key(), file.address());
            handle.execute(
                    "INSERT INTO held_file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    key(),
                    file.address(),
                    file.state().name(),
                    file.origin().loadId(),
                    file.origin().source(),
                    file.origin().recipe(),
                    file.origin().options(),
                    file.stamp(),
                    file.size(),
                    file.sha256(),
                    file.reason());
        });
    }

    public void release(Collection<String> addresses) {
        if (addresses.isEmpty()) {
            return;
        }
        write(handle -> {
            PreparedBatch deletes = handle.prepareBatch("DELETE FROM held_file WHERE target = ? AND address = ?");
            addresses.forEach(address -> deletes.add(key(), address));
            deletes.execute();
        });
    }

    /** What values have proven about this load's files. */
    public Map<String, String> conventions(String loadId) {
        return ledger.read(handle -> handle.select(
                        "SELECT name, value FROM convention WHERE target = ? AND load_id = ?", key(), loadId)
                .reduceResultSet(new HashMap<String, String>(), (conventions, row, context) -> {
                    conventions.put(row.getString(1), row.getString(2));
                    return conventions;
                }));
    }

    /** Of one load, or with null of all. */
    public void forgetConventions(@Nullable String loadId) {
        write(handle -> handle.execute(
                "DELETE FROM convention WHERE target = ? AND load_id = coalesce(?, load_id)", key(), loadId));
    }

    public void remember(String loadId, Map<String, String> conventions) {
        write(handle -> {
            forgetConventions(loadId);
            conventions.forEach((convention, value) ->
                    handle.execute("INSERT INTO convention VALUES (?, ?, ?, ?)", key(), loadId, convention, value));
        });
    }
}
