package io.lakeferry.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.ledger.Schedules;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schedules, from a route file through Quartz and the ledger to the commands. */
class SchedulesTest {
    private Desk desk;

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("in/a.csv", "id\n1\n");
    }

    @Test
    void checkPrintsThreeTimesAndNamesTheRouteOfAWrongSchedule() {
        writeRoute("feed", "{schedule: '*/60 2 29 feb *', scheduleZone: Asia/Kolkata, scheduleDelay: 5m}");
        assertThat(desk.run("check").ok().out())
                .containsPattern("schedule feed: runs (\\d{4}-02-29T02:05:00\\+05:30,? ){3}\\(Asia/Kolkata\\)");

        writeRoute("feed", "{schedule: '0 0 2 * * ?'}");
        desk.run("check").misused("routes/feed.yaml, route feed", "five fields");
    }

    @Test
    void aRunMissedWhileDownLoadsAndStatusShowsTheNext() {
        writeRoute("feed", "{schedule: '0 0 29 2 *', settle: 0s}");
        try (Installation installation = desk.installation()) {
            new Schedules(installation.ledger()).keep("feed", "0 0 29 2 * in UTC after PT0S", Instant.EPOCH);
            new Schedules(installation.ledger()).keep("deleted", "any", Instant.EPOCH);
        }
        desk.run("check").ok("runs at once, ");

        serveUntil(due -> !due.containsValue(Instant.EPOCH)).ok("Loaded 1 file");

        assertThat(desk.ids()).containsExactly("1");
        assertThat(desk.status().get("nextRuns").toString()).matches("\\{\"feed\":\"\\d{4}-02-29T00:00:00Z\"}");
        desk.run("status").ok("NEXT RUN", "-02-29T00:00:00Z");
    }

    @Test
    void anUnsettledFileBringsTheNextRunForward() {
        writeRoute("feed", "{schedule: 30d, settle: 1d}");
        writeRoute("patient", "{schedule: 30d, settle: 1d, retryWindow: 0s}");
        Instant tomorrow = Instant.now().plus(Duration.ofDays(1));

        serveUntil(due -> due.size() == 2
                        && due.get("patient").isAfter(tomorrow)
                        && due.get("feed").isAfter(Instant.now())
                        && due.get("feed").isBefore(tomorrow))
                .ok();

        assertThat(desk.run("status").ok().out()).containsPattern("patient +scheduled +\\d{4}-");
    }

    private void writeRoute(String id, String parameters) {
        desk.write("routes/" + id + ".yaml", """
                - route:
                    id: %s
                    from:
                      uri: inbox:in
                      parameters: %s
                      steps:
                        - to: lakeferry:t
                """.formatted(id, parameters));
    }

    private Outcome serveUntil(Predicate<Map<String, Instant>> condition) {
        StopSignal stop = new StopSignal();
        CompletableFuture<Outcome> serving = CompletableFuture.supplyAsync(() -> desk.run(null, stop, "run"));
        try (Installation installation = desk.installation()) {
            await().atMost(Duration.ofMinutes(1)).until(new Schedules(installation.ledger())::all, condition);
        } finally {
            stop.request();
        }
        return serving.join();
    }
}
