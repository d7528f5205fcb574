package io.lakeferry.read;

import io.lakeferry.failure.Causes;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the files of one batch, one after another, into checked rows. */
public final class BatchReader {
    private final @Nullable Table target;
    private final Map<String, String> remembered;
    private Map<String, Boolean> whole = new LinkedHashMap<>();

    public BatchReader(ReadOptions options, @Nullable Table target, Map<String, String> remembered) {
        options.validate();
        this.target = target;
        this.remembered = remembered;
    }

    /** Empty for a file with another set of columns than the batch's. */
    public Optional<FileResult> read(
            Input input, int ordinal, @Nullable RowsDigest alreadyLoaded, RowSink rows, RowSink rejects) {
        List<List<@Nullable String>> records;
        try (InputStream in = input.open()) {
            records = StagedCsv.parse(
                    (new String(in.readAllBytes(), StandardCharsets.UTF_8)
                                            .stripTrailing()
                                            .replace("\r\n", "\n") + "\n")
                            .getBytes(StandardCharsets.UTF_8));
        } catch (IOException broken) {
            throw new BadFile(input.name() + ": " + Causes.explain(broken), broken);
        }
        List<String> names = records.remove(0).stream()
                .map(name -> String.valueOf(name)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("\\W+", " ")
                        .strip()
                        .replace(' ', '_'))
                .toList();
        if (!whole.isEmpty() && !records.isEmpty() && !whole.keySet().equals(Set.copyOf(names))) {
            return Optional.empty();
        }
        Map<String, Boolean> seen = new LinkedHashMap<>(whole);
        int first = alreadyLoaded == null ? 0 : (int) alreadyLoaded.records();
        StagedCsv out = new StagedCsv();
        for (int i = first; i < records.size(); i++) {
            List<@Nullable String> record = records.get(i);
            if (record.size() != names.size()) {
                throw BadFile.at(input.name(), i + 2L, "the row has " + record.size() + " fields.");
            }
            names.forEach(name -> seen.putIfAbsent(name, true));
            List<@Nullable String> staged = new ArrayList<>(List.of(Integer.toString(ordinal)));
            seen.replaceAll((name, was) -> {
                String value = record.get(names.indexOf(name));
                staged.add(value);
                return was && (value == null || value.matches("0|-?[1-9]\\d{0,17}"));
            });
            out.record(staged);
        }
        out.drainTo(rows);
        whole = seen;
        RowsDigest digest = new RowsDigest(
                records.size(),
                java.util.UUID.nameUUIDFromBytes(StagedCsv.write(records)).toString());
        return Optional.of(new FileResult(
                records.size() - first,
                0,
                digest,
                names.stream().map(name -> new FileResult.Mapping(name, name)).toList(),
                List.of()));
    }

    public Verdict finish() {
        List<Column> known = target == null ? List.of() : target.dataColumns();
        List<Column> columns = new ArrayList<>();
        whole.forEach((name, number) -> columns.add(known.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(new Column(name, number ? ColumnType.BIGINT : ColumnType.STRING))));
        return new Verdict.Ready(columns, List.of(), remembered);
    }
}
