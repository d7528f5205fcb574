package io.lakeferry.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.AlertLog;
import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.ledger.Journal;
import io.lakeferry.ledger.Ledger;
import io.lakeferry.ledger.LoadedFile;
import io.lakeferry.ledger.Run;
import io.lakeferry.ledger.ServedLoad;
import io.lakeferry.ledger.ServedLoads;
import io.lakeferry.ledger.ServedLoads.Part;
import io.lakeferry.ledger.Totals;
import io.lakeferry.settings.Options;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When alerts are raised and sent, by two replicas, on each kind of ledger. */
abstract class AlertRulesContract {
    final List<String> sent = new CopyOnWriteArrayList<>();
    private final List<Ledger> ledgers = new ArrayList<>();
    private final List<Alerts> replicas = new ArrayList<>();
    private volatile Duration ahead = Duration.ZERO;
    private volatile String refused = "nothing";
    private Ledger ledger;
    private LoadWatch feed;

    /** Each call opens the same ledger anew. */
    abstract Ledger open();

    @BeforeEach
    void startReplicas() {
        AlertSettings settings = Options.bind(new AlertSettings(), Map.of("channels", "chat"));
        for (int i = 0; i < 2; i++) {
            ledger = open();
            ledgers.add(ledger);
            replicas.add(new Alerts(ledger, settings, (channel, alert) -> receive(alert), this::now));
            feed = new LoadWatch(ledger, new ServedLoad("feed", List.of(), Duration.ofDays(1)), replicas.get(i));
            feed.announce();
        }
    }

    @AfterEach
    void close() {
        ledgers.forEach(Ledger::close);
    }

    private Instant now() {
        return Instant.now().plus(ahead);
    }

    private void receive(Alert alert) {
        if (alert.subject().contains(refused)) {
            throw new Failure("Refused.");
        }
        sent.add(alert.subject());
    }

    /** Both at once. */
    void rounds() {
        replicas.stream()
                .map(replica -> CompletableFuture.runAsync(replica::round, work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    void roundsAfter(Duration time) {
        ahead = ahead.plus(time);
        rounds();
    }

    private Journal begin() {
        return Journal.of(ledger, ledger.runs().begin(ledger.target("w", "t"), "feed", null), "feed");
    }

    private void run(Run.State state, long rows, String error) {
        begin().end(state, new Totals(rows == 0 ? 0 : 1, rows, 0, rows), error);
        rounds();
    }

    private void hold(String address, HeldFile.State state) {
        HeldFile.Origin origin = new HeldFile.Origin("feed", "in", null, "");
        ledger.target("w", "t").hold(new HeldFile(address, state, origin, "s", 1, null, address + " is bad"));
    }

    @Test
    void aLastingFailureIsToldOnceWhateverItsErrorAndHoweverOftenItIsTried() {
        run(Run.State.FAILED, 0, "timed out after 1 s");
        Journal again = begin();
        rounds();
        again.end(Run.State.INTERRUPTED, Totals.NONE, "stopped");
        rounds();
        run(Run.State.FAILED, 0, "timed out after 2 s");
        roundsAfter(Duration.ofDays(2));
        assertThat(sent).containsExactly("feed failed");
    }

    @Test
    void aSharedTableIsNotCalledAFile() {
        String address = "delta-sharing:s.d.orders";
        ledger.target("w", "t").identify("t", "id");
        LoadedFile loaded = new LoadedFile(address, "feed", "mirror", "b", "s", 1, "", "", 1, "");
        ledger.history("id").advance(new HistoryCache.Position(1, "b"), List.of(loaded), List.of());
        hold(address, HeldFile.State.FAILED);

        run(Run.State.FILES_FAILED, 0, address);

        assertThat(sent).containsExactly("feed: 1 table failed");
    }

    @Test
    void aFurtherFileIsNewsAndASkipIsARecovery() {
        hold("a", HeldFile.State.FAILED);
        run(Run.State.FILES_FAILED, 0, "a");
        hold("a", HeldFile.State.RETRYING);
        run(Run.State.FILES_FAILED, 5, "a");
        hold("b", HeldFile.State.FAILED);
        run(Run.State.FILES_FAILED, 0, "a and b");
        hold("a", HeldFile.State.SKIPPED);
        rounds();
        assertThat(sent).containsExactly("feed: 1 file failed", "feed: 2 files failed");
        hold("b", HeldFile.State.SKIPPED);
        rounds();
        assertThat(sent).hasSize(3).endsWith("feed has recovered");
    }

    @Test
    void theFilesOfOneRunAreToldTogetherButALoadThatNeverRestsIsToldToo() {
        Journal run = begin();
        hold("a", HeldFile.State.FAILED);
        rounds();
        hold("b", HeldFile.State.FAILED);
        run.end(Run.State.FILES_FAILED, Totals.NONE, "a and b");
        rounds();
        assertThat(sent).containsExactly("feed: 2 files failed");

        run = begin();
        hold("c", HeldFile.State.FAILED);
        run.end(Run.State.FILES_FAILED, new Totals(1, 1, 0, 1), "c");
        begin();
        rounds();
        assertThat(sent).containsExactly("feed: 2 files failed", "feed: 3 files failed");
    }

    @Test
    void aSourceThatComesAndGoesIsToldAFewTimesAnHourAndNeverForgotten() {
        for (int i = 0; i < 10; i++) {
            feed.ended(Part.SOURCE, new Failure("down"));
            rounds();
            feed.ended(Part.SOURCE, null);
            rounds();
        }
        feed.ended(Part.SOURCE, new Failure("down"));
        rounds();
        assertThat(sent).hasSize(2 * Judgement.FAILURES_AN_HOUR).endsWith("feed has recovered");
        roundsAfter(Duration.ofMinutes(61));
        assertThat(sent).hasSize(2 * Judgement.FAILURES_AN_HOUR + 1).endsWith("feed failed");
    }

    @Test
    void onlyRowsEndAnOverdueLoad() {
        roundsAfter(Duration.ofHours(23));
        assertThat(sent).isEmpty();
        roundsAfter(Duration.ofHours(2));
        run(Run.State.OK, 0, null);
        assertThat(sent).containsExactly("feed is overdue");
        ahead = Duration.ZERO;
        run(Run.State.OK, 7, null);
        assertThat(sent).containsExactly("feed is overdue", "feed has recovered: 1 file, 7 rows, 7 bytes");
    }

    @Test
    void alertsThatWereRefusedArriveInTheirOrderAndHoldNoOtherLoadBack() {
        refused = "feed failed";
        run(Run.State.FAILED, 0, "down");
        run(Run.State.OK, 0, null);
        new LoadWatch(ledger, new ServedLoad("other", List.of(), null), replicas.get(1))
                .ended(Part.ROUTE, new Failure("broken"));
        roundsAfter(Duration.ofMinutes(6));
        roundsAfter(Duration.ofMinutes(6));
        assertThat(sent).containsExactly("other failed");
        assertThat(Metrics.text(ledger, now())).contains("lakeferry_unsent_alerts{channel=\"chat\"} 2");

        assertThat(new AlertLog(ledger).undelivered())
                .singleElement()
                .asString()
                .contains("by chat, and 2 wait");
        refused = "nothing";
        roundsAfter(Duration.ofMinutes(6));
        assertThat(sent).containsExactly("other failed", "feed failed", "feed has recovered");
    }

    @Test
    void whatADeadProcessHadTakenIsSentByAnotherAndNothingWaitsForEver() {
        refused = "feed";
        run(Run.State.FAILED, 0, "down");
        ahead = Duration.ofMinutes(6);
        assertThat(new AlertLog(ledger).claim("chat", now(), now().plus(Duration.ofHours(1))))
                .isPresent();
        refused = "recovered";
        rounds();
        assertThat(sent).isEmpty();
        roundsAfter(Duration.ofHours(2));
        assertThat(sent).containsExactly("feed failed");

        run(Run.State.OK, 0, null);
        roundsAfter(Outbox.KEPT.plusDays(1));
        assertThat(new AlertLog(ledger).waiting()).isEmpty();
        assertThat(sent).containsExactly("feed failed", "feed is overdue");
    }

    @Test
    void whatWaitsForAChannelThatWasRemovedIsGivenUpToo() {
        AlertLog log = new AlertLog(ledger);
        AlertLog.Memory memory = log.memories().get("feed");
        log.raise(memory, memory.document(), List.of("{}"), List.of("removed"), now());

        roundsAfter(Duration.ofHours(1));
        assertThat(log.waiting()).containsOnlyKeys("removed");
        roundsAfter(Outbox.KEPT);
        assertThat(log.waiting()).isEmpty();
    }

    @Test
    void aRouteThatAnotherProcessLacksStillTellsItsFailure() {
        new ServedLoads(ledger).removeAllBut(List.of());
        feed.ended(Part.SOURCE, new Failure("down"));
        rounds();
        assertThat(sent).containsExactly("feed failed");

        new ServedLoads(ledger).removeAllBut(List.of());
        rounds();
        rounds();
        assertThat(sent).containsExactly("feed failed", "feed was removed, and runs no more");
    }
}
