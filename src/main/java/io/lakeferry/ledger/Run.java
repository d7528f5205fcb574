package io.lakeferry.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a load that had something to do.
 *
 * @param table the full name, once a run has learnt it
 * @param recipe the arguments that repeat a load without a route
 */
public record Run(
        String id,
        String loadId,
        TargetLedger target,
        String table,
        @Nullable String recipe,
        State state,
        Instant started,
        @Nullable Instant ended,
        Totals totals,
        @Nullable String error) {
    public enum State {
        RUNNING,
        OK,
        /** The run came to its end, and some files did not load. */
        FILES_FAILED,
        FAILED,
        /** Stopped, or its process is gone. */
        INTERRUPTED
    }
}
