package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Randomly edited files load or are refused, whatever the size of the blocks. Set lakeferry.rounds to try more. */
class DamagePropertiesTest {
    private static final int ROUNDS = Integer.getInteger("lakeferry.rounds", 1500);
    private static final List<String> PIECES = List.of(
            "", "{", "}", "[", "]", ",", ":", "\"", "\\", "\n", "\r", " ", "0", "-", ".", "E9", "99999", "null", "é",
            "<c/>", "<row/>", " r='C3'", " t='s'", " t='b'", "<f/>", "_xD800_");
    private static final String ARRAY = "[{\"a\":1,\"b\":\"x\\\"\"},\n{\"b\":[1,{\"c\":2.5}]},{\"a\":null}]";

    private static String edited(String text, Random random) {
        StringBuilder edited = new StringBuilder(text);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(edited.length());
            edited.replace(at, at + random.nextInt(2), Samples.pick(random, PIECES));
        }
        return edited.toString();
    }

    private static Batch readBothWays(String extension, byte[] file, String... options) {
        Batch batch = Batch.with(options).named(extension).readBytes(file);
        Batch small = Batch.with(options).named(extension).inBlocksOf(1).readBytes(file);
        assertThat(small.failures).hasSameSizeAs(batch.failures);
        assertThat(small.results.stream().map(FileResult::digest))
                .containsExactlyElementsOf(
                        batch.results.stream().map(FileResult::digest).toList());
        return batch;
    }

    @Test
    void anArrayThatLoadsHasTheRowsThatATreeParserSees() throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        for (int seed = 0; seed < ROUNDS; seed++) {
            String text = edited(ARRAY, new Random(seed));
            Batch batch = readBothWays("json", Packing.bytes(text));
            if (batch.failures.isEmpty()) {
                List<JsonNode> values = mapper.readerFor(JsonNode.class)
                        .<JsonNode>readValues(mapper.createParser(text))
                        .readAll();
                assertThat(batch.result().rows())
                        .as(text)
                        .isEqualTo(values.stream()
                                .mapToLong(value -> value.isArray() ? value.size() : 1)
                                .sum());
            }
        }
    }

    @Test
    void jsonNeverCrashes() {
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            readBothWays(
                    "jsonl",
                    Packing.bytes(edited("{\"a\":1}\n{\"b\":{\"c\":[]}}\r\n{\"a\":\"x\"}\n", random)),
                    "maxRejects=9");
            readBothWays("json", Packing.bytes(edited("{\"n\":1,\"d\":" + ARRAY + ",\"z\":{}}", random)), "jsonRows=d");
        }
    }

    @Test
    void aWorkbookNeverCrashes() throws IOException {
        Book book = new Book()
                .strings("<si><t>x</t></si>")
                .sheet(
                        "S",
                        Book.row(Book.text("a"), Book.text("b")),
                        Book.row(Book.number(1.5), Book.styled(Book.DATE, 61)),
                        "<row r='4'><c r='A4' t='s'><v>0</v></c><c s='3'><f>1</f><v>0.5</v></c></row>");
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            Object[] parts = book.parts();
            int part = random.nextBoolean() ? parts.length - 1 : random.nextInt(parts.length / 2) * 2 + 1;
            parts[part] = edited(parts[part].toString(), random);
            readBothWays("xlsx", Packing.archive("zip", parts), "maxRejects=9");
        }
    }

    @Test
    void aPackedFileThatLoadsHasItsOwnRows() throws IOException {
        String csv = "id,v\n1,a\n2,b\n";
        List<byte[]> files = List.of(
                Packing.pack("gz", Packing.pack("tar", csv)),
                Packing.pack("zst", csv),
                Packing.pack("bz2", csv),
                Packing.pack("xz", csv),
                Packing.archive("zip", "m.csv", "id,v\n1,a\n", "n.csv", "id,v\n2,b\n"));
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            byte[] file = files.get(seed % files.size()).clone();
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                file[random.nextInt(file.length)] = (byte) random.nextInt();
            }
            Batch batch = Batch.with("maxRejects=9").named("zip").readBytes(file);
            assertThat(batch.loaded())
                    .as("seed %d", seed)
                    .isEqualTo(batch.failures.isEmpty() ? "id BIGINT, v STRING / 1|a / 2|b" : "");
        }
    }
}
