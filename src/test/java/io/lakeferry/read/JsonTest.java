package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.read.format.Limits;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apostrophes in these texts stand for quotes. */
class JsonTest {
    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static Batch read(String text, String... options) {
        return Batch.with(options).named("json").read(json(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1,'v':'a'}\n{'id':2,'v':'}{'}",
                "\uFEFF\r\n{'id':1,'v':'a'}\r\n \r\n\uFEFF{'v':'}{','id':2}\r\n\r\n",
                "{'id':1,'v':'a'}{'id':2,'v':'}{'}",
                "{\n 'id': 1,\n 'v': 'a'\n}\n{\n 'id': 2,\n 'v': '}{'\n}\n",
                "[{'id':1,'v':'a'},{'id':2,'v':'}{'}]",
                "[\n {\n 'id':1,'v':'a'\n },\n {'id':2,'v':'}{'}\n]\n",
                "[{'id':1,'v':'a'}]\n[]\n[{'id':2,'v':'}{'}]"
            })
    void readsEveryLayoutAlike(String text) {
        Batch batch = Batch.with().named("txt").read(json(text));
        assertThat(batch.table()).isEqualTo("id BIGINT, v STRING / 1|a / 2|}{");
        assertThat(batch.result().digest())
                .isEqualTo(read("[{'id':1,'v':'a'},{'id':2,'v':'}{'}]").result().digest());
        assertThat(Batch.with()
                        .readBytes(json(text).replace("\uFEFF", "").getBytes(StandardCharsets.UTF_16))
                        .table())
                .isEqualTo(batch.table());
    }

    @Test
    void keepsTypesAndExactNumbers() {
        assertThat(read("[{'s':'123','n':123,'x':1.10,'b':true,'t':'true','d':'2026-01-02','e':'','z':null}]")
                        .table())
                .isEqualTo(
                        "s STRING, n BIGINT, x DECIMAL(18,2), b BOOLEAN, t STRING, d DATE, e STRING, z STRING / 123|123|1.10|true|true|2026-01-02||null");
        assertThat(read("[{'v': {'a': [1.10, 1e400, 12345678901234567890.5], 'a': '\\u00e9\\n'}}]")
                        .table())
                .isEqualTo(json("v STRING / {'a':[1.10,1e400,12345678901234567890.5],'a':'é\\n'}"));
        assertThat(read("[{'v':1},{'v':NaN}]", "nullIf=NaN").table()).isEqualTo("v BIGINT / 1 / null");
    }

    @Test
    void addsLateKeys() {
        Batch batch = Batch.with().inBlocksOf(1).read(json("{}\n{'a':1}\n{'a':2}\n{'b':'x'}\n"));
        assertThat(batch.table()).isEqualTo("a BIGINT, b STRING / null|null / 1|null / 2|null / null|x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'x':1,'x':2}", "{'x':", "[1]", "7", "oops", "{'x':1} {'x':2}", "{'a':'\\ud800'}"})
    void setsABadLineAside(String line) {
        String text = "{'a':1}\n\n" + line + "\n{'a':3}\n";
        assertThat(read(text).refusal()).contains("a.json, line 3", "maxRejects");
        Batch batch = read(text, "maxRejects=1");
        assertThat(batch.table()).isEqualTo("a BIGINT / 1 / 3");
        assertThat(StagedCsv.parse(batch.rejected.toByteArray()).get(0)).contains("3", json(line));
    }

    @Test
    void loadsNothingOfAnArrayThatIsCutOffOrBroken() {
        String whole = "[{'a':'x'},\n{'a':[2]}]";
        for (int length = 1; length < whole.length(); length++) {
            assertThat(read(whole.substring(0, length), "maxRejects=9").refusal())
                    .contains("cut off");
        }
        assertThat(read("[{'a':1},\n{\n'a':x}]", "maxRejects=9").refusal()).contains("line 3", "not valid");
        assertThat(read("[{'a':1} {'a':2}]").refusal()).contains("a comma");
        assertThat(read("[{'a':1}] x").refusal()).contains("\"x\"");
        assertThat(read("[[1,2],[3,4]]").refusal()).contains("line 1", "not a JSON object");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'n':1,'data':[{'a':1}]}",
                "{'n':0,'data':[]}",
                "{\n'n':1,'r':{'rows':[[1]]}}",
                "{'a':{'0':1},'b':{'0':2}}"
            })
    void doesNotTakeAWrapperForARow(String text) {
        assertThat(read(text).refusal()).contains("jsonRows", "format=jsonl");
        assertThat(read(text, "format=jsonl").notes()).contains("one row");
    }

    @Test
    void readsTheArrayThatJsonRowsNames() {
        String page = "{'n':2,'r':{'x':[{'a':0}],'items':[{'a':1},{'a':2}],'next':null},'ok':true}\n";
        Batch batch = read(page + page, "jsonRows=r.items");
        assertThat(batch.table()).isEqualTo("a BIGINT / 1 / 2 / 1 / 2");
        assertThat(batch.notes()).contains(json("'n', 'x', 'next', 'ok'"));
        assertThat(read(page, "jsonRows=data").refusal()).contains(json("no key 'data'"), json("'n', 'r', 'ok'"));
        assertThat(read("{'r':[],'r':[{'a':1}]}", "jsonRows=r").refusal()).contains("twice");
        assertThat(read("{'id':1,'tags':['a']}").result().rows()).isEqualTo(1);
    }

    @Test
    void appendsOnlyTheNewLinesOfAGrownFile() {
        Batch first = read("{'a':1}\n{'a':2}");
        assertThat(Batch.with()
                        .after(first)
                        .read(json("{'a':1}\n{'a':2}\n{'b':true,'a':3}\n"))
                        .table())
                .isEqualTo("a BIGINT, b BOOLEAN / 3|true");
        assertThat(read("{'a':1}\n{'b':2}").result().digest())
                .isNotEqualTo(read("{'a':1}\n{'c':2}").result().digest());
        Batch cut = read("{'a':1}\n{'a':2", "maxRejects=1");
        assertThat(Batch.with().after(cut).read(json("{'a':1}\n{'a':25}\n")).refusal())
                .contains("line 2", "grown");
    }

    @Test
    void namesItsLimits() {
        assertThat(read("[{'a':" + "[".repeat(9999) + "]".repeat(9999) + "}]").refusal())
                .contains(Limits.JSON_DEPTH + " levels");
        assertThat(read("[{'a':1},\n{'a':'" + "x".repeat(Limits.RECORD_CHARS) + "'}]")
                        .refusal())
                .contains("line 2", "limit of " + Limits.RECORD_CHARS);
        assertThat(read(
                                IntStream.rangeClosed(0, Limits.COLUMNS)
                                        .mapToObj(i -> "{'k" + i + "':1}\n")
                                        .collect(Collectors.joining()),
                                "types=text")
                        .refusal())
                .contains(Limits.COLUMNS + " different keys");
    }

    @Test
    void namesTheLineOfBytesThatAreNotText() {
        byte[] latin = json("{'a':'x'}\n{'a':'é'}").getBytes(StandardCharsets.ISO_8859_1);
        assertThat(Batch.with().readBytes(latin).refusal()).contains("line 2", "encoding");
        assertThat(Batch.with("encoding=latin1").readBytes(latin).table()).endsWith("é");
    }

    @Test
    void holdsLittleOfTheShortRowsOfAWideTable() {
        String wide =
                IntStream.range(0, 4000).mapToObj(i -> "\"k" + i + "\":1").collect(Collectors.joining(",", "{", "}\n"));
        byte[] file = Packing.bytes(wide + "{\"k0\":1}\n".repeat(4000));
        IntSummaryStatistics writes = new IntSummaryStatistics();
        RowSink sink = (bytes, length) -> writes.accept(length);
        new BatchReader(new ReadOptions(), Destination.of(null), Map.of())
                .read(Batch.input("a.jsonl", () -> new ByteArrayInputStream(file)), 0, null, sink, sink);
        // Each row has its ordinal, 4000 commas and a line end, and there are 8000 values of one digit.
        assertThat(writes.getSum()).isEqualTo(4001L * 4002 + 8000);
        assertThat(writes.getMax()).isLessThan(2_000_000);
    }
}
