package io.lakeferry.load;

import io.lakeferry.warehouse.WarehouseFailure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link CommitOrder} turns into batches. After each draft it hears how that one ended. */
interface Work {
    boolean hasMore(Position at);

    /** Stages the next batch. Empty when its files turned out to bring nothing. */
    Optional<Draft> stage(Position at);

    void committed();

    /** The draft is not in the table: the warehouse refused it, or else another process was first. */
    void notCommitted(@Nullable WarehouseFailure refusal);
}
