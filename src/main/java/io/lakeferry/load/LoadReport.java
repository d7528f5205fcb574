package io.lakeferry.load;

import io.lakeferry.failure.PartialFailure;
import io.lakeferry.ledger.Totals;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How a run went. It is the body of the exchange after {@code lakeferry:}.
 *
 * @param waiting files that are left for later
 * @param unsettled whether any of those will load without being renamed, so that it pays to look again soon
 * @param unit what its source is made of: "file" or "table"
 */
public record LoadReport(
        String loadId,
        String warehouse,
        String table,
        Totals totals,
        Duration time,
        List<FailedFile> failed,
        List<String> waiting,
        boolean unsettled,
        String unit) {
    private static final int FAILURES_SHOWN = 10;

    /** The message names the file. The bad rows are its first few, where they are known. */
    public record FailedFile(String address, String message, List<String> badRows) {}

    public String summary() {
        String place = table + " on " + warehouse;
        return totals.files() == 0
                ? (failed.isEmpty() ? "Nothing new for " : "Nothing loaded into ") + place
                : "Loaded " + Words.totals(totals, unit) + " in " + Words.time(time) + " into " + place;
    }

    /** Throws if any file failed. The others are loaded. */
    LoadReport orThrow() {
        if (!failed.isEmpty()) {
            throw new PartialFailure(failures());
        }
        return this;
    }

    String failures() {
        String shown =
                failed.stream().limit(FAILURES_SHOWN).map(FailedFile::message).collect(Collectors.joining("\n"));
        return (failed.size() == 1 ? "" : Words.count(failed.size(), unit) + " failed:\n")
                + shown
                + (failed.size() > FAILURES_SHOWN ? "\nThe status command lists the others." : "");
    }

    @Override
    public String toString() {
        return summary();
    }
}
