package io.lakeferry.failure;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks running work to end at its next safe point. Interrupts would not do: the JDBC driver swallows them. */
public final class StopSignal {
    private final CompletableFuture<Boolean> requested = new CompletableFuture<>();

    /** The work ended early because it was asked to. */
    public static final class Stopped extends Failure {
        private static final long serialVersionUID = 1;

        Stopped() {
            super("Stopped before the end. Nothing is lost: the next run goes on from here.");
        }
    }

    public void request() {
        requested.complete(true);
    }

    public boolean isRequested() {
        return requested.isDone();
    }

    public void await() {
        requested.join();
    }

    /** Throws {@link Stopped} once a stop is requested. */
    public void check() {
        if (isRequested()) {
            throw new Stopped();
        }
    }

    /** Waits, and throws {@link Stopped} as soon as a stop is requested. */
    public void sleep(Duration time) {
        requested
                .copy()
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        check();
    }
}
