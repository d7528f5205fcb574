package io.lakeferry.warehouse;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one layer that repeats warehouse work. Only for work that is safe to repeat. */
record Retries(Duration patience, StopSignal stop) {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    /** A lost reply may be a permanent fault under another label, so it gets few attempts. */
    private static final int ATTEMPTS_WITHOUT_ANSWER = 5;

    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    <T> T run(Supplier<T> work) {
        Instant deadline = Instant.now().plus(patience);
        int unanswered = 0;
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
            try {
                return work.get();
            } catch (WarehouseFailure failure) {
                boolean lostReply = failure.kind() == Kind.OUTCOME_UNKNOWN;
                if (lostReply ? ++unanswered == ATTEMPTS_WITHOUT_ANSWER : failure.kind() != Kind.RETRY) {
                    throw failure;
                } else if (Instant.now().isAfter(deadline)) {
                    throw new WarehouseFailure(
                            failure.kind(),
                            failure.getMessage() + " Gave up waiting; warehouse.patience sets for how long.",
                            failure.getCause());
                }
                LOG.info("Trying again. {}", failure.getMessage());
                stop.sleep(Duration.ofMillis(pause));
            }
        }
    }
}
