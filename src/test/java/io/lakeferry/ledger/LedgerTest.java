package io.lakeferry.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.ledger.HistoryCache.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
    @TempDir
    Path directory;

    private Ledger open(boolean scratch) {
        return new Ledger(directory.resolve("ledger.db"), scratch);
    }

    private static LoadedFile file(String address, String batchId) {
        return new LoadedFile(address, "feed", "append", batchId, "stamp-" + batchId, 1, "sha", "head", 1, "rows");
    }

    @Test
    void theCacheOfHistoryOnlyMovesForwardWhoeverWrites() {
        try (Ledger one = open(false);
                Ledger other = open(false)) {
            one.history("id").advance(new Position(1, "b1"), List.of(file("a", "b1"), file("b", "b1")), List.of());
            one.history("id").advance(new Position(2, "b2"), List.of(file("a", "b2")), List.of("b"));
            other.history("id").advance(new Position(1, "b1"), List.of(file("a", "b1"), file("b", "b1")), List.of());
            other.history("id").restamp(file("a", "b1"), "stale");

            assertThat(other.history("id").position()).contains(new Position(2, "b2"));
            assertThat(other.history("id").files()).containsExactly(file("a", "b2"));
            assertThat(other.history("another id").isEmpty()).isTrue();
        }
    }

    @Test
    void keptStampsFollowEachBatchAndEachChangeOfTheirOwn() {
        try (Ledger one = open(false);
                Ledger other = open(false)) {
            assertThat(one.history("id").stamps()).isEmpty();
            other.history("id").advance(new Position(1, "b1"), List.of(file("a", "b1")), List.of());
            assertThat(one.history("id").stamps()).containsEntry("a", "stamp-b1");
            one.history("id").restamp(file("a", "b1"), "touched");
            assertThat(one.history("id").stamps()).containsEntry("a", "touched");
            one.history("id").markTakenAway(Map.of("a", "touched"));
            assertThat(one.history("id").stamps()).containsEntry("a", LoadedFile.TAKEN_AWAY);
        }
    }

    @Test
    void aScratchLedgerSeesTheFileAndLeavesItAlone() {
        try (Ledger real = open(false)) {
            real.history("id").advance(new Position(1, "b1"), List.of(file("a", "b1")), List.of());
            try (Ledger scratch = open(true)) {
                assertThat(scratch.history("id").files()).hasSize(1);
                scratch.history("id").clear();
            }
            assertThat(real.history("id").files()).hasSize(1);
        }
    }

    @Test
    void aLedgerOfANewerReleaseIsRefused() {
        try (Ledger ledger = open(false)) {
            ledger.write(handle -> handle.execute("UPDATE flyway_schema_history SET version = '999'"));
        }
        try (Ledger ledger = open(false)) {
            assertThatThrownBy(ledger::open).hasMessageContaining("A newer Lakeferry");
        }
    }

    @Test
    void theVersionThatSkipsFlywayIsTheNewestMigration() throws IOException {
        try (Stream<Path> migrations = Files.list(Path.of("src/main/resources/lakeferry/ledger"))) {
            assertThat(migrations).hasSize(LedgerFile.VERSION);
        }
    }
}
