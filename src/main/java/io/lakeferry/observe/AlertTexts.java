package io.lakeferry.observe;

import io.lakeferry.failure.Secrets;
import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.LoadSums;
import io.lakeferry.ledger.Run;
import io.lakeferry.ledger.Standing;
import io.lakeferry.ledger.Totals;
import io.lakeferry.load.Words;
import io.lakeferry.observe.Alert.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;

/** Puts alerts into words. */
record AlertTexts(@Nullable String link, Instant now) {
    private static final int FILES_SHOWN = 10;
    private static final int LONGEST_ERROR = 3000;

    /** The files are all that are stuck, with the news first. */
    Alert failure(Standing load, List<HeldFile> files) {
        List<HeldFile> shown = files.stream().limit(FILES_SHOWN).toList();
        List<String> addresses =
                shown.stream().map(file -> safe(file.address())).toList();
        if (load.failed()) {
            return about(load, Kind.FAILURE, " failed", load.error(), addresses, Totals.NONE);
        }
        String unit = load.unit();
        String reasons = shown.stream().map(HeldFile::reason).collect(Collectors.joining("\n"));
        return about(
                load,
                Kind.FAILURE,
                ": " + Words.count(files.size(), unit) + " failed",
                reasons + (files.size() > shown.size() ? "\nThe status command lists the others." : "") + "\nMend the "
                        + unit + ", or use retry or skip.",
                addresses,
                Totals.NONE);
    }

    Alert overdue(Standing load) {
        Duration expected = Objects.requireNonNull(load.expectEvery());
        String error = "No rows have come within "
                + DurationFormatUtils.formatDurationWords(expected.toMillis(), true, true)
                + " (expectEvery). Ask whoever sends them.";
        return about(load, Kind.OVERDUE, " is overdue", error, List.of(), Totals.NONE);
    }

    Alert recovery(Standing load, Totals brought) {
        String rows = brought.rows() > 0 ? ": " + Words.totals(brought, load.unit()) : "";
        return about(load, Kind.RECOVERY, " has recovered" + rows, null, List.of(), brought);
    }

    Alert success(Standing load, Totals brought) {
        return about(load, Kind.SUCCESS, " succeeded: " + Words.totals(brought, load.unit()), null, List.of(), brought);
    }

    Alert removal(String loadId) {
        Standing gone = Standing.ofRemovedRoute(loadId, List.of(), LoadSums.Sums.NONE);
        return about(gone, Kind.RECOVERY, " was removed, and runs no more", null, List.of(), Totals.NONE);
    }

    Alert test() {
        return general(Kind.TEST, "This is a test. Alerts will arrive here", null);
    }

    /** An alert that is about no one load. */
    Alert general(Kind kind, String subject, @Nullable String error) {
        return alert(kind, null, subject, error, List.of(), Totals.NONE);
    }

    private Alert about(
            Standing load, Kind kind, String news, @Nullable String error, List<String> files, Totals brought) {
        return alert(kind, load, load.id() + news, error, files, brought);
    }

    private Alert alert(
            Kind kind,
            @Nullable Standing load,
            String subject,
            @Nullable String error,
            List<String> files,
            Totals brought) {
        String line = StringUtils.normalizeSpace(safe(subject));
        String problem = error == null ? null : safe(error);
        List<String> paragraphs = new ArrayList<>(List.of(line + "."));
        paragraphs.add(Objects.toString(problem, ""));
        paragraphs.add(load == null || !load.served() ? "" : safe(facts(load)));
        paragraphs.add(link == null ? "" : safe(link));
        paragraphs.removeIf(String::isEmpty);
        return new Alert(
                UUID.randomUUID().toString(),
                kind.word(),
                time(now),
                load == null ? "" : load.id(),
                load == null ? "" : load.state().word(),
                line,
                String.join("\n\n", paragraphs),
                problem,
                load == null ? null : load.lastRun().map(Run::id).orElse(null),
                files,
                brought.files(),
                brought.rows(),
                brought.rejected());
    }

    private String facts(Standing load) {
        List<String> lines = new ArrayList<>();
        load.lastRun()
                .ifPresent(run ->
                        lines.add("Target: " + run.table() + " (" + run.target().warehouse() + ")"));
        lines.add("As of: " + time(now));
        lines.add("Last data: " + time(load.lastData()));
        lines.add("Last success: " + time(load.lastSuccess()));
        Instant next = load.nextRun();
        if (next != null && next.isAfter(now)) {
            lines.add("Next run: " + time(next));
        }
        return String.join("\n", lines);
    }

    private static String time(@Nullable Instant time) {
        return time == null ? "never" : time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static String safe(String text) {
        return StringUtils.abbreviate(Secrets.scrub(text), LONGEST_ERROR).replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }
}
