package io.lakeferry.source.inbox.sftp;

import io.lakeferry.failure.StopSignal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.function.LongSupplier;

/** How long to wait for a server, and how often to try again. Every wait ends when a stop is requested. */
record Patience(int retries, Duration timeout, StopSignal stop) {
    private static final long GLANCE_MILLIS = 100;
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    interface Event {
        boolean happensWithin(long millis) throws IOException, InterruptedException;
    }

    void await(Event event) throws IOException {
        long start = System.nanoTime();
        await(event, () -> start);
    }

    /** @param lastHeard when the server last said anything, by {@link System#nanoTime} */
    void await(Event event, LongSupplier lastHeard) throws IOException {
        long start = System.nanoTime();
        try {
            while (!event.happensWithin(GLANCE_MILLIS)) {
                stop.check();
                long now = System.nanoTime();
                if (timeout.compareTo(Duration.ofNanos(Math.min(now - start, now - lastHeard.getAsLong()))) < 0) {
                    throw new SocketTimeoutException("no answer within " + timeout.toSeconds() + " s");
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    /** @param retry counts from 0 */
    void pauseBefore(int retry) {
        stop.sleep(Duration.ofMillis((long) Math.min(FIRST_PAUSE_MILLIS * Math.pow(2, retry), LONGEST_PAUSE_MILLIS)));
    }
}
