package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;

class BatchReaderTest {
    private static final String FILLER = "1,5\n".repeat(100_000);

    @Test
    void stagesTheDialect() {
        Batch batch = Batch.with().read("id,v\n1,\n2,\"\"\n", "v,id\n\"a \"\"b\"\", é\",3\n");
        assertThat(batch.staged.toString(StandardCharsets.UTF_8)).isEqualTo("0,1,\n0,2,\"\"\n1,3,\"a \"\"b\"\", é\"\n");
    }

    @Test
    void widensForALateValueInOnePass() {
        Batch batch = Batch.with().read("id,v\n" + FILLER + "2,2.75\n", "id,v\nx,1\n");
        assertThat(batch.columns()).isEqualTo("id STRING, v DECIMAL(18,2)");
        assertThat(batch.passes).isEqualTo(1);
    }

    @Test
    void readsAgainOnlyWhenALateValueChangesEarlierOnes() {
        Batch late = Batch.with().read("id,v\n1,\"1,000\"\n" + FILLER + "2,many\n");
        assertThat(late.table()).startsWith("id BIGINT, v STRING / 1|1,000 / ");
        assertThat(late.passes).isEqualTo(2);
        assertThat(Batch.with().read("id,v\n1,\"1,000\"\n2,many\n" + FILLER).passes)
                .isEqualTo(1);
    }

    @Test
    void leavesAFileWithOtherColumnsForLater() {
        Batch batch = Batch.with().read("", "x,y,z\n", "id,v\n1,a\n", "id,w\n2,b\n", "p,q,r\n\n", "id,v\n3,c\n");
        assertThat(batch.deferred).containsExactly("d.csv");
        assertThat(batch.results).extracting(FileResult::rows).containsExactly(0L, 0L, 1L, 0L, 1L);
        assertThat(batch.table()).isEqualTo("id BIGINT, v STRING / 1|a / 3|c");
    }

    @Test
    void learnsNothingFromAFailedFileOrARejectedRow() {
        assertThat(Batch.with()
                        .read("x,y\n1\n", "id,v\n1,2\n", "id,v\nx,y\n3\n")
                        .loaded())
                .isEqualTo("id BIGINT, v BIGINT / 1|2");
        assertThat(Batch.with("maxRejects=1", "types=v:int")
                        .read("id,v\n1,2\nx,y\n")
                        .table())
                .isEqualTo("id BIGINT, v INT / 1|2");
    }

    @Test
    void keepsRejectsWithinTheLimit() {
        String file = "a,b\n1,\"x\ny\",3\n4,5\n6\n7,8\n";
        Batch batch = Batch.with("maxRejects=2").read(file);
        assertThat(List.of(batch.result().rows(), batch.result().rejected())).containsExactly(2L, 2L);
        List<List<String>> rejects = StagedCsv.parse(batch.rejected.toByteArray());
        assertThat(rejects)
                .extracting(row -> List.of(row.get(0), row.get(1), row.get(3)))
                .containsExactly(List.of("0", "2", "1,\"x\ny\",3"), List.of("0", "5", "6"));
        assertThat(rejects.get(1).get(2)).contains("1 field instead of 2");
        assertThat(Batch.with("maxRejects=50%").read(file).result().rejected()).isEqualTo(2);
        assertThat(Batch.with("maxRejects=49.9%").read(file).refusal()).contains("line 2", "maxRejects=49.9%");
        assertThat(Batch.with("maxRejects=1").read(file).refusal()).contains("maxRejects=1");
        assertThat(Batch.with("maxRejects=9").read("a,b\n1,2,3\n4,5,6\n").refusal())
                .contains("Every row");
    }

    @Test
    void describesTheFirstBadRows() {
        Batch batch = Batch.with().into("id:INT", "v:DATE").read("id,v\n" + FILLER);
        assertThat(batch.failures.get(0).badRows())
                .hasSize(20)
                .last()
                .asString()
                .startsWith("a.csv, line 21, column v");
    }

    @Test
    void keepsItsDigestForEver() {
        assertThat(Batch.with()
                        .read("id,name,note\n1,Åse,\n2,\"\",\"two\nlines\"\n")
                        .result()
                        .digest())
                .isEqualTo(new RowsDigest(2, "7f4501f7b3a5445b42fb80c6c4cab497"));
    }

    @Test
    void digestsRowsAndNotTheirPackaging() {
        RowsDigest digest =
                Batch.with().read("id,v\n1,\"a\nb\"\n2,c\n").result().digest();
        assertThat(Batch.with()
                        .into("v:STRING", "id:DOUBLE")
                        .read("Title\r\nid;v\r\n\"1\";\"a\r\nb\"\r\n2;c\r\n\r\n")
                        .result()
                        .digest())
                .isEqualTo(digest);
        assertThat(Stream.of(
                                "id,v\n1,a\n2,\n",
                                "id,v\n2,\n1,a\n",
                                "id,v\n1,a\n2,\"\"\n",
                                "id,v\n1a,\n2,\n",
                                "v,id\n1,a\n2,\n",
                                "id,v\n01,a\n2,\n")
                        .map(file -> Batch.with().read(file).result().digest()))
                .doesNotHaveDuplicates();
    }

    @Test
    void passesOverWhatWasLoadedWithoutCheckingIt() {
        String old = "id,v\nx,y\n" + FILLER + "2,6";
        String grown = old + "\n3,7\n" + FILLER;
        Batch batch = Batch.with()
                .after(Batch.with().read(old))
                .into("id:INT", "v:INT")
                .read(grown);
        assertThat(batch.table()).startsWith("id INT, v INT / 3|7 / 1|5");
        assertThat(batch.result().rows()).isEqualTo(100_001);
        assertThat(batch.result().digest())
                .isEqualTo(Batch.with().read(grown).result().digest());
    }

    @Test
    void refusesAFileWhoseLastLoadedRecordGrew() {
        Batch first = Batch.with().read("id,v\n1,a\n2,b");
        assertThat(Batch.with().after(first).read("id,v\n1,a\n2,bc\n3,d\n").refusal())
                .contains("line 3", "grown", "reset with --file");
        assertThat(Batch.with().after(first).read("id,v\n1,a\n2,b\n").result().rows())
                .isZero();
    }

    @Test
    void failsTheFileOnAReadErrorAndClosesIt() {
        AtomicInteger closed = new AtomicInteger();
        InputStream broken =
                new SequenceInputStream(
                        new ByteArrayInputStream(("id,v\n" + FILLER).getBytes(StandardCharsets.UTF_8)),
                        new BrokenInputStream(() -> new IOException("cut off"))) {
                    @Override
                    public void close() {
                        closed.incrementAndGet();
                    }
                };
        BatchReader reader = new BatchReader(new ReadOptions(), Destination.of(null), Map.of());
        assertThatThrownBy(() -> reader.read(
                        Batch.input("a.csv", () -> broken), 0, null, (bytes, length) -> {}, (bytes, length) -> {}))
                .isInstanceOf(BadFile.class)
                .hasMessageContainingAll("a.csv", "cut off");
        assertThat(closed).hasValue(1);
        assertThat(reader.finish()).isEqualTo(new Verdict.Ready(List.of(), List.of(), Map.of(), Map.of(), Set.of()));
    }

    @Test
    void callsSinksOnItsOwnThreadAndLetsTheirExceptionsThrough() {
        Thread caller = Thread.currentThread();
        AtomicInteger calls = new AtomicInteger();
        RuntimeException full = new IllegalStateException("disk full");
        RowSink sink = (bytes, length) -> {
            assertThat(Thread.currentThread()).isSameAs(caller);
            assertThat(bytes[length - 1]).isEqualTo((byte) '\n');
            if (calls.incrementAndGet() == 8) {
                throw full;
            }
        };
        Input input = Batch.input(
                "a.csv", () -> new ByteArrayInputStream(("id,v\n" + FILLER).getBytes(StandardCharsets.UTF_8)));
        assertThatThrownBy(() -> new BatchReader(new ReadOptions(), Destination.of(null), Map.of())
                        .read(input, 0, null, sink, sink))
                .isSameAs(full);
    }
}
