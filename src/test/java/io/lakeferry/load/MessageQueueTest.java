package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.PartialFailure;
import io.lakeferry.ledger.Totals;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who shares a run, and who hears what. Each run lasts until the test lets it end. */
class MessageQueueTest {
    private final List<String> runs = new CopyOnWriteArrayList<>();
    private final Semaphore mayEnd = new Semaphore(0);

    @Test
    void thoseThatArriveDuringARunShareTheNextAndReturnOnlyAfterIt() {
        List<CompletableFuture<LoadReport>> sent = send(10, "a", "b", "bad", "c", "b", "d");
        assertThat(sent).noneMatch(CompletableFuture::isDone);

        mayEnd.release();
        sent.get(0).join();
        assertThat(sent.subList(1, 6)).noneMatch(CompletableFuture::isDone);

        mayEnd.release();
        assertThat(sent.get(1).join().failed()).isEmpty();
        assertThatThrownBy(sent.get(2)::join)
                .cause()
                .isInstanceOf(PartialFailure.class)
                .hasMessage("bad, line 2");
        sent.get(3).join();
        assertThat(sent.subList(4, 6)).noneMatch(CompletableFuture::isDone);

        mayEnd.release();
        sent.get(5).join();
        assertThat(runs).containsExactly("a", "b bad c", "b d");
    }

    @Test
    void aRunThatFailsAsAWholeFailsItsOwnMessagesOnly() {
        List<CompletableFuture<LoadReport>> sent = send(2, "a", "b", "outage", "c");
        mayEnd.release(3);

        sent.subList(1, 3)
                .forEach(message -> assertThatThrownBy(message::join).cause().hasMessage("No warehouse"));
        sent.get(3).join();
        assertThat(runs).containsExactly("a", "b outage", "c");
    }

    private List<CompletableFuture<LoadReport>> send(int mostInOneRun, String... addresses) {
        MessageQueue queue = new MessageQueue(mostInOneRun, this::attempt);
        return Stream.of(addresses)
                .map(address -> CompletableFuture.supplyAsync(() -> queue.load(new Message(address)), work -> {
                    Thread sender = new Thread(work);
                    sender.start();
                    await().atMost(Duration.ofMinutes(1))
                            .pollInterval(Duration.ofMillis(5))
                            .until(() -> sender.getState() == Thread.State.WAITING);
                }))
                .toList();
    }

    private LoadReport attempt(Source source) {
        List<String> addresses =
                source.list().ready().stream().map(SourceFile::address).toList();
        runs.add(String.join(" ", addresses));
        mayEnd.acquireUninterruptibly();
        if (addresses.contains("outage")) {
            throw new Failure("No warehouse");
        }
        List<LoadReport.FailedFile> failed = addresses.contains("bad")
                ? List.of(new LoadReport.FailedFile("bad", "bad, line 2", List.of()))
                : List.of();
        return new LoadReport("id", "warehouse", "t", Totals.NONE, Duration.ZERO, failed, List.of(), false, "file");
    }

    private record Message(String address, String name, long size, String stamp, boolean hasChanged)
            implements SourceFile {
        Message(String address) {
            this(address, address, 0, "", false);
        }

        @Override
        public InputStream open() {
            return InputStream.nullInputStream();
        }
    }
}
