package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.read.format.Format;
import io.lakeferry.read.format.Limits;
import io.lakeferry.settings.Options;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Drives a reader as a load does: pass after pass, keeping what the last one staged. */
final class Batch {
    final List<FileResult> results = new ArrayList<>();
    final List<BadFile> failures = new ArrayList<>();
    final List<String> deferred = new ArrayList<>();
    final ByteArrayOutputStream staged = new ByteArrayOutputStream();
    final ByteArrayOutputStream rejected = new ByteArrayOutputStream();
    Verdict.Ready ready;
    int passes;

    private final Map<String, String> options = new HashMap<>();
    private Table target;
    private boolean mayChange;
    private Map<String, String> required = Map.of();
    private boolean numbered;
    private boolean emptyCounts;
    private Map<String, String> remembered = Map.of();
    private RowsDigest alreadyLoaded;
    private int blockChars = Limits.BLOCK_CHARS;
    private Format format;
    private String extension = "csv";

    /** Each option is name=value. */
    static Batch with(String... options) {
        Batch batch = new Batch();
        for (String option : options) {
            batch.options.put(StringUtils.substringBefore(option, "="), StringUtils.substringAfter(option, "="));
        }
        return batch;
    }

    static Input input(String name, Supplier<InputStream> content) {
        return new Input() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public InputStream open() {
                return content.get();
            }
        };
    }

    /** Each column is name:type, with a final ! for NOT NULL. */
    Batch into(String... columns) {
        target = new Table(
                TableName.parse("t"),
                "id",
                Arrays.stream(columns)
                        .map(column -> new Column(
                                StringUtils.substringBefore(column, ":"),
                                ColumnType.parse(
                                        StringUtils.substringAfter(column, ":").replace("!", "")),
                                !column.endsWith("!")))
                        .toList());
        return this;
    }

    Batch evolving() {
        mayChange = true;
        return this;
    }

    Batch keyedBy(String column) {
        required = Map.of(column, "key");
        return this;
    }

    Batch numbered() {
        numbered = true;
        return this;
    }

    Batch replacing() {
        emptyCounts = true;
        return this;
    }

    Destination destination() {
        return new Destination(target, mayChange, required, numbered, emptyCounts);
    }

    ReadOptions options() {
        return Options.bind(new ReadOptions(), options);
    }

    Batch remembering(Batch earlier) {
        remembered = earlier.ready.remembered();
        return this;
    }

    Batch after(Batch earlier) {
        alreadyLoaded = earlier.result().digest();
        return this;
    }

    Batch inBlocksOf(int chars) {
        blockChars = chars;
        return this;
    }

    /** Another ending for the files' names than csv. */
    Batch named(String ending) {
        extension = ending;
        return this;
    }

    Batch as(Format other) {
        format = other;
        return this;
    }

    /** The files are named a.csv, b.csv and so on. */
    Batch read(String... files) {
        return readBytes(Arrays.stream(files)
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new));
    }

    Batch readBytes(byte[]... files) {
        ReadOptions bound = options();
        BatchReader reader = new BatchReader(
                bound, destination(), remembered, format != null ? format : new AnyFormat(bound, blockChars));
        List<Integer> left = IntStream.range(0, files.length).boxed().toList();
        while (ready == null) {
            passes++;
            results.clear();
            staged.reset();
            rejected.reset();
            left = left.stream()
                    .filter(ordinal -> readOne(reader, ordinal, files[ordinal]))
                    .toList();
            ready = reader.finish() instanceof Verdict.Ready verdict ? verdict : null;
        }
        return this;
    }

    private boolean readOne(BatchReader reader, int ordinal, byte[] content) {
        Input input = input((char) ('a' + ordinal) + "." + extension, () -> new ByteArrayInputStream(content));
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        ByteArrayOutputStream rejects = new ByteArrayOutputStream();
        try {
            Optional<FileResult> result = reader.read(
                    input,
                    ordinal,
                    alreadyLoaded,
                    (bytes, length) -> rows.write(bytes, 0, length),
                    (bytes, length) -> rejects.write(bytes, 0, length));
            result.ifPresentOrElse(results::add, () -> deferred.add(input.name()));
            staged.writeBytes(rows.toByteArray());
            rejected.writeBytes(rejects.toByteArray());
            return result.isPresent();
        } catch (BadFile bad) {
            failures.add(bad);
            return false;
        }
    }

    /** The staged values, without the ordinal. */
    List<List<String>> values() {
        return StagedCsv.parse(staged.toByteArray()).stream()
                .map(row -> row.subList(1, row.size()))
                .toList();
    }

    /** The columns and rows of a batch in which no file failed, as in {@code id BIGINT, v STRING / 1|a / 2|null}. */
    String table() {
        assertThat(failures).isEmpty();
        return loaded();
    }

    String loaded() {
        return Stream.concat(Stream.of(columns()), values().stream().map(row -> String.join("|", row)))
                .collect(Collectors.joining(" / "));
    }

    String columns() {
        return ready.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", "));
    }

    FileResult result() {
        assertThat(failures).isEmpty();
        assertThat(results).hasSize(1);
        return results.get(0);
    }

    String notes() {
        return String.join("\n", result().notes());
    }

    String refusal() {
        assertThat(failures).as("failures beside %s", loaded()).hasSize(1);
        return failures.get(0).getMessage();
    }

    /** Everything that a caller can observe, except the number of passes and the wording of failures. */
    List<Object> outcome() {
        return List.of(
                ready,
                results,
                deferred,
                values(),
                rejected.toString(StandardCharsets.UTF_8),
                failures.stream()
                        .map(bad -> bad.getMessage().charAt(0))
                        .sorted()
                        .toList());
    }
}
