package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.warehouse.WarehouseFailure;
import org.jspecify.annotations.Nullable;

/** The tries of a load whose whole work is one batch. */
final class Attempts {
    /** Attempts that come to nothing again and again are being spoilt by something else. */
    private static final int MOST = 4;

    private final Load load;
    private boolean open = true;
    private int failures;

    Attempts(Load load) {
        this.load = load;
    }

    boolean isOpen() {
        return open;
    }

    void begin() {
        open = false;
    }

    /** Allows another, or throws. */
    void failed(@Nullable WarehouseFailure refusal) {
        boolean refused = refusal != null && refusal.kind() != WarehouseFailure.Kind.PART_UNREADABLE;
        if (refused || ++failures == MOST) {
            throw new Failure(load.target() + " is left as it was. "
                    + (refusal == null ? "Another process keeps loading it." : refusal.getMessage()));
        }
        open = true;
    }
}
