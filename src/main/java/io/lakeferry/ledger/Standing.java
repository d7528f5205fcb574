package io.lakeferry.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * How one load or export stands. {@link Standings} works it out.
 *
 * @param served whether a route has it; otherwise it was run by hand, or its route is gone
 * @param tables the last run and the held files of each table that it fills
 * @param failed whether it fails as a whole, and not only for some files
 * @param error why it or its first stuck file fails. Like {@code failed}, it stays while the next attempt runs.
 * @param lastSuccess when it last ended well, also with nothing new
 * @param lastData when it last brought rows
 * @param overdue whether no rows have come within {@code expectEvery}; a failing load can be overdue too
 */
public record Standing(
        String id,
        State state,
        boolean served,
        List<LoadStatus> tables,
        boolean failed,
        @Nullable String error,
        @Nullable Instant lastSuccess,
        @Nullable Instant lastData,
        @Nullable Instant nextRun,
        @Nullable Duration expectEvery,
        boolean overdue) {
    /** The most pressing first. */
    public enum State {
        FAILED,
        FILES_FAILED,
        OVERDUE,
        INTERRUPTED,
        RUNNING,
        OK,
        /** It has not run yet. */
        SCHEDULED,
        /** It has not run yet, and has no time for that. */
        WAITING,
        /** Its route is gone, so how it last ended is only history. */
        REMOVED;

        /** As the commands, the monitor and alerts spell it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public boolean isFailing() {
            return this == FAILED || this == FILES_FAILED;
        }

        public static State of(Run.State state) {
            return valueOf(state.name());
        }
    }

    public Optional<Run> lastRun() {
        return tables.stream().map(LoadStatus::lastRun).max(Comparator.comparing(Run::started));
    }

    /** Whether it fails as a whole with no failed run to show for it, as at a step after its load. */
    public boolean failsOutsideRuns() {
        return failed && tables.stream().noneMatch(table -> table.state() == Run.State.FAILED);
    }

    /** Whether a run has begun and has not come to an end. */
    public boolean isUnderWay() {
        return tables.stream()
                .anyMatch(table -> table.state() == Run.State.RUNNING || table.state() == Run.State.INTERRUPTED);
    }

    /** The state of one of its tables: its own, unless the load's is more pressing and comes from no table. */
    public State stateOf(LoadStatus table) {
        if (state == State.REMOVED) {
            return state;
        }
        boolean fromTable = tables.stream().anyMatch(other -> State.of(other.state()) == state);
        return fromTable ? State.of(table.state()) : ObjectUtils.min(state, State.of(table.state()));
    }

    /** What messages call the things that it loads: "file" or "table". */
    public String unit() {
        return tables.stream()
                .map(table -> table.lastRun().target().unit())
                .filter("table"::equals)
                .findFirst()
                .orElse("file");
    }

    public List<HeldFile> stuck() {
        return tables.stream().flatMap(table -> table.stuck().stream()).toList();
    }

    public static Standing ofRemovedRoute(String id, List<LoadStatus> tables, LoadSums.Sums sums) {
        return new Standing(
                id, State.REMOVED, false, tables, false, null, sums.success(), sums.data(), null, null, false);
    }
}
