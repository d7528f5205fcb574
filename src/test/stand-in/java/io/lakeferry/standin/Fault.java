package io.lakeferry.standin;

import java.util.regex.Pattern;

/** What a test has ordered for the next statements that match, and how far that has got. */
final class Fault {
    enum Action {
        NONE,
        DROP,
        UNAVAILABLE,
        UNAVAILABLE_WITH_RETRY_AFTER,
        FAIL,
        MISCOUNT,
        HOLD,
        DROP_AND_HOLD
    }

    enum Moment {
        BEFORE_START,
        BEFORE_COMMIT,
        AFTER_COMMIT
    }

    record Order(String regex, int times, Action action, Moment moment, String sqlState, String message, long rows) {}

    private final Order order;
    private final Pattern pattern;
    private int hits;
    private int held;
    private int running;
    private boolean released;

    Fault(Order order) {
        this.order = order;
        pattern = Pattern.compile(order.regex(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    static Fault none() {
        return new Fault(new Order("", 0, Action.NONE, Moment.BEFORE_START, "", "", 0));
    }

    synchronized boolean takes(String statement) {
        boolean taken = hits < order.times() && pattern.matcher(statement).find();
        if (taken) {
            hits++;
        }
        return taken;
    }

    Action action() {
        return order.action();
    }

    /** Whether the client gets a dropped connection or a 503 in place of the answer. */
    boolean replacesReply() {
        return switch (action()) {
            case DROP, DROP_AND_HOLD, UNAVAILABLE, UNAVAILABLE_WITH_RETRY_AFTER -> true;
            default -> false;
        };
    }

    /** Called by a running statement at each moment of its life. Throws if the statement must end here. */
    void at(Moment moment) throws InterruptedException {
        if (moment != order.moment()) {
            return;
        }
        if (action() == Action.HOLD || action() == Action.DROP_AND_HOLD) {
            hold();
        } else if (action() == Action.FAIL) {
            throw new SqlError(order.sqlState(), order.message());
        } else if (replacesReply()) {
            throw new SqlError("08000", "Ended by an injected fault.");
        }
    }

    Result reported(Result result) {
        return action() == Action.MISCOUNT ? result.withCount(order.rows()) : result;
    }

    synchronized void began() {
        running++;
    }

    synchronized void ended() {
        running--;
        notifyAll();
    }

    synchronized int hits() {
        return hits;
    }

    synchronized void awaitHeld() throws InterruptedException {
        while (held == 0 && !released) {
            wait();
        }
    }

    /** Returns when the statements that this fault took have ended. */
    synchronized void release() throws InterruptedException {
        released = true;
        notifyAll();
        while (running > 0) {
            wait();
        }
    }

    private synchronized void hold() throws InterruptedException {
        held++;
        notifyAll();
        while (!released) {
            wait();
        }
    }
}
