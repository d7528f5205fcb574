package io.lakeferry.wiring;

import io.lakeferry.ledger.Ledger;
import io.lakeferry.ledger.Schedules;
import io.lakeferry.source.DueTimes;
import java.time.Instant;
import java.util.Optional;

/** Joins the sources to the ledger, neither of which knows the other. */
record LedgerDueTimes(Schedules schedules) implements DueTimes {
    LedgerDueTimes(Ledger ledger) {
        this(new Schedules(ledger));
    }

    @Override
    public Optional<Instant> find(String loadId, String schedule) {
        return schedules.find(loadId, schedule);
    }

    @Override
    public void keep(String loadId, String schedule, Instant due) {
        schedules.keep(loadId, schedule, due);
    }
}
