package io.lakeferry.standin;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A statement that was accepted, as its client sees it. */
final class Operation {
    sealed interface State {}

    record Running() implements State {}

    record Cancelled() implements State {}

    record Succeeded(Result result) implements State {}

    record Failed(SqlError error) implements State {}

    private final UUID id = UUID.randomUUID();
    private final CompletableFuture<State> end = new CompletableFuture<>();

    UUID id() {
        return id;
    }

    /** Waits a little for the end, which spares the driver its pause between polls. */
    State poll() {
        return end.copy().completeOnTimeout(new Running(), 1, TimeUnit.SECONDS).join();
    }

    void awaitEnd() {
        end.join();
    }

    void end(State state) {
        end.complete(state);
    }

    /** The work goes on: on Databricks too, a statement that shows as cancelled may commit. */
    void cancel() {
        end(new Cancelled());
    }
}
