package io.lakeferry.load;

import io.lakeferry.source.Delivery;
import io.lakeferry.table.Column;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Transfer;
import io.lakeferry.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stages a delivery's parts as they are, and copies them into a table, a thousand at a time.
 *
 * @param rowField the field that says where each row stood, if they have an order
 */
record DeliveryCopy(
        LoadServices services,
        Position at,
        String batchId,
        String sourceName,
        @Nullable String rowField) {
    /** What a delivery held. */
    record Count(long added, long removed, long bytes) {
        Count plus(Delivery.Part part) {
            return new Count(
                    added + (part.removes() ? 0 : part.rows()),
                    removed + (part.removes() ? part.rows() : 0),
                    bytes + part.sourceBytes());
        }

        long rows() {
            return added + removed;
        }
    }

    private record Staged(String name, Delivery.Part part) {}

    /**
     * Creates the table, and fills it. A dry run only counts.
     *
     * @param columns those of the table that the delivery's columns fill, in their order
     */
    Count into(Table table, List<Column> columns, List<Lineage> lineage, Delivery delivery) {
        Warehouse warehouse = services.warehouse();
        if (!services.dryRun()) {
            warehouse.createTable(table.name(), table.columns(), null);
        }
        Count count = new Count(0, 0, 0);
        long reported = 0;
        for (List<Staged> wave = stage(delivery); !wave.isEmpty(); wave = stage(delivery)) {
            for (Staged staged : wave) {
                count = count.plus(staged.part());
            }
            if (!services.dryRun()) {
                reported += copy(wave, table.name(), columns, lineage);
            }
        }
        if (!services.dryRun()) {
            Scratch.requireRows(warehouse, table.name(), count.rows(), reported);
        }
        return count;
    }

    private List<Staged> stage(Delivery delivery) {
        List<Staged> wave = new ArrayList<>();
        try (Uploads uploads = new Uploads(services, at)) {
            while (wave.size() < Copy.MAX_PARTS) {
                services.stop().check();
                services.operator().progress("Fetching " + sourceName, 0, 0);
                Optional<Delivery.Part> part = delivery.next();
                if (part.isEmpty()) {
                    break;
                }
                wave.add(new Staged(uploads.take(part.get().file(), ".parquet"), part.get()));
            }
            uploads.keep(wave.stream().map(Staged::name).toList());
        }
        return wave;
    }

    private long copy(List<Staged> wave, TableName table, List<Column> columns, List<Lineage> lineage) {
        services.operator().progress("Copying into a scratch table", 0, 0);
        try {
            return wave.stream()
                    .collect(Collectors.groupingBy(staged -> staged.part().layout()))
                    .values()
                    .stream()
                    .mapToLong(alike -> services.copyRoute().run(copyOf(alike, table, columns, lineage)))
                    .sum();
        } finally {
            // No manifest will name them: the rows go on from the scratch table.
            if (!services.keepStaged()) {
                Cleanup.discard(services, wave.stream().map(Staged::name).toList());
            }
        }
    }

    private Copy copyOf(List<Staged> alike, TableName table, List<Column> columns, List<Lineage> lineage) {
        List<Delivery.Part> parts = alike.stream().map(Staged::part).toList();
        List<Copy.Fill> fills = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            int position = i;
            Copy.Value value = parts.get(0).values().get(i) instanceof Delivery.Field field
                    ? new Copy.Named(field.name())
                    : byPart(parts, part -> ((Delivery.Constant) part.values().get(position)).text());
            fills.add(new Copy.Fill(columns.get(i), value));
        }
        fills.add(new Copy.Fill(Transfer.FILE, byPart(parts, part -> part.removes() ? "-1" : "1")));
        if (rowField != null) {
            fills.add(new Copy.Fill(Column.ROW, new Copy.Named(rowField)));
        }
        lineage.forEach(column -> fills.add(Shipment.fill(column, new Copy.Constant(sourceName), batchId)));
        long rows = parts.stream().mapToLong(Delivery.Part::rows).sum();
        return new Copy(table, batchId, alike.stream().map(Staged::name).toList(), new Copy.Parquet(), fills, rows);
    }

    private static Copy.Value byPart(List<Delivery.Part> parts, Function<Delivery.Part, @Nullable String> text) {
        List<@Nullable String> texts = new ArrayList<>();
        parts.forEach(part -> texts.add(text.apply(part)));
        return new HashSet<>(texts).size() == 1 ? new Copy.Constant(texts.get(0)) : new Copy.ByPart(texts);
    }
}
