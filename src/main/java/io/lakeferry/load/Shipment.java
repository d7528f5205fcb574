package io.lakeferry.load;

import io.lakeferry.ledger.Totals;
import io.lakeferry.table.Column;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Files with the same columns, and their parts: what one COPY carries. */
record Shipment(List<Manifest.File> files, Cargo cargo) {
    /** Keeps the list of names in a statement small. */
    static final int MAX_FILES = 10_000;

    List<String> addresses() {
        return files.stream().map(Manifest.File::address).toList();
    }

    Totals totals() {
        return files.stream()
                .map(file -> new Totals(1, Math.max(file.rows(), 0), file.rejected(), file.size()))
                .reduce(Totals.NONE, Totals::plus);
    }

    /**
     * The copy into a target or a scratch table, whose types may be wider than those that were staged.
     *
     * @param numbered whether to keep where each row stood
     */
    Copy copy(Table into, String batchId, boolean numbered) {
        Copy.AsGiven asGiven = cargo.asGiven();
        List<Column> columns = cargo.columns();
        Map<String, Column> stored = into.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
        List<Copy.Fill> fills = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Copy.Value field =
                    cargo.isParquet() ? new Copy.Named(cargo.parquetFields().get(i)) : new Copy.Field(i + 1);
            fills.add(new Copy.Fill(stored.getOrDefault(columns.get(i).name(), columns.get(i)), field));
        }
        Copy.Format format = asGiven != null
                ? asGiven
                : cargo.isParquet() ? new Copy.Parquet() : new Copy.Staged(columns.size() + (numbered ? 2 : 1));
        if (numbered) {
            fills.addAll(positions());
        }
        Copy.Value source =
                format instanceof Copy.Staged ? new Copy.ByOrdinal(addresses()) : new Copy.ByPart(partsAddresses());
        into.lineage().forEach(column -> fills.add(fill(column, source, batchId)));
        return new Copy(
                into.name(), batchId, cargo.parts(), format, fills, asGiven == null ? totals().rows() : Copy.UNCOUNTED);
    }

    static Copy.Fill fill(Lineage column, Copy.Value source, String batchId) {
        return new Copy.Fill(
                column.column(),
                switch (column) {
                    case SOURCE_FILE -> source;
                    case BATCH_ID -> new Copy.Constant(batchId);
                    case LOADED_AT -> new Copy.Now();
                });
    }

    /** Where each file is one part, a file without rows has none. */
    private List<String> partsAddresses() {
        return files.stream()
                .filter(file -> file.rows() != 0)
                .map(Manifest.File::address)
                .toList();
    }

    private List<Copy.Fill> positions() {
        if (!cargo.isParquet()) {
            return List.of(
                    new Copy.Fill(Transfer.FILE, new Copy.Field(0)),
                    new Copy.Fill(Column.ROW, new Copy.Field(cargo.columns().size() + 1)));
        }
        List<String> ordinals = IntStream.rangeClosed(1, cargo.parts().size())
                .mapToObj(Integer::toString)
                .toList();
        return List.of(
                new Copy.Fill(Transfer.FILE, new Copy.ByPart(ordinals)),
                new Copy.Fill(Column.ROW, new Copy.Named(Column.ROW.name())));
    }
}
