package io.lakeferry.standin;

import java.io.IOException;

/** Leaves the protocol, so that the request gets a 503 or no answer at all. */
final class InjectedReply extends RuntimeException {
    private final Fault.Action action;

    InjectedReply(Fault.Action action) {
        this.action = action;
    }

    void send(Call call) throws IOException {
        if (action == Fault.Action.UNAVAILABLE || action == Fault.Action.UNAVAILABLE_WITH_RETRY_AFTER) {
            call.unavailable(action == Fault.Action.UNAVAILABLE_WITH_RETRY_AFTER);
        }
    }
}
