package io.lakeferry.source;

import java.time.Instant;
import java.util.Optional;

/** Keeps each load's next due time across restarts. The schedule is any text that changes when its times do. */
public interface DueTimes {
    /** Empty for a new load, and for one whose time was kept under another schedule. */
    Optional<Instant> find(String loadId, String schedule);

    void keep(String loadId, String schedule, Instant due);
}
