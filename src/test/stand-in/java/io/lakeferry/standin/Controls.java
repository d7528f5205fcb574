package io.lakeferry.standin;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** What tests set and see: faults, sleep, and the statements received. */
final class Controls {
    private final AtomicInteger ids = new AtomicInteger();
    private final Map<Integer, Fault> faults = new ConcurrentSkipListMap<>();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private Instant wakesAt = Instant.EPOCH;
    private int requestsUntilAwake;

    int add(Fault fault) {
        int id = ids.incrementAndGet();
        faults.put(id, fault);
        return id;
    }

    Fault fault(int id) {
        return faults.get(id);
    }

    /** Logs the statement, and gives the oldest fault that wants it. */
    Fault receive(String statement) {
        statements.add(statement);
        for (Fault fault : faults.values()) {
            if (fault.takes(statement)) {
                return fault;
            }
        }
        return Fault.none();
    }

    List<String> statements() {
        return List.copyOf(statements);
    }

    synchronized void sleep(long millis, int requests) {
        wakesAt = Instant.now().plusMillis(millis);
        requestsUntilAwake = requests;
    }

    /** Counts one request, and says whether it found the warehouse asleep. */
    synchronized boolean knock() {
        boolean asleep = asleep();
        requestsUntilAwake = Math.max(0, requestsUntilAwake - 1);
        return asleep;
    }

    synchronized void awaitAwake() throws InterruptedException {
        while (asleep()) {
            wait(20);
        }
    }

    void reset() throws InterruptedException {
        sleep(0, 0);
        for (Fault fault : faults.values()) {
            fault.release();
        }
        faults.clear();
        statements.clear();
    }

    private boolean asleep() {
        return requestsUntilAwake > 0 || Instant.now().isBefore(wakesAt);
    }
}
