package io.lakeferry.source.sharing.client;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.ObjectUtils;

/**
 * How long a client waits, and how often it tries again.
 *
 * @param longestRetryAfter a server that asks for a longer wait is not tried again
 */
public record Patience(
        int retries,
        Duration firstWait,
        Duration longestWait,
        Duration longestRetryAfter,
        Duration connectTimeout,
        Duration readTimeout,
        Duration writeTimeout) {
    /** For someone who waits at a terminal. */
    public Patience failingFast() {
        return new Patience(
                Math.min(retries, 2),
                ObjectUtils.min(firstWait, Duration.ofMillis(250)),
                longestWait,
                Duration.ofSeconds(5),
                ObjectUtils.min(connectTimeout, Duration.ofSeconds(5)),
                ObjectUtils.min(readTimeout, Duration.ofSeconds(30)),
                ObjectUtils.min(writeTimeout, Duration.ofSeconds(30)));
    }

    /** After this many failures in a row, from 1. */
    Duration waitAfter(int failures) {
        // The spread keeps parallel downloads from coming back at the same moment.
        double spread = ThreadLocalRandom.current().nextDouble(1, 1.1);
        double millis = Math.scalb(firstWait.toMillis() * spread, failures - 1);
        return ObjectUtils.min(Duration.ofMillis((long) millis), longestWait);
    }
}
