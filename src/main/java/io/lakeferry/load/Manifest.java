package io.lakeferry.load;

import io.lakeferry.ledger.Totals;
import io.lakeferry.table.Column;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import java.util.ArrayList;
import java.util.List;

/**
 * A sealed batch: all that any process needs to finish it.
 *
 * @param lineage the columns of the table that Lakeferry fills
 * @param versionBefore the table's version before the batch, from which to look for its commit
 */
record Manifest(
        TableName table,
        String tableId,
        long batch,
        String id,
        Draft draft,
        List<Lineage> lineage,
        long versionBefore) {
    enum Action {
        APPEND,
        FORGET
    }

    /** One source file. Its records and rows are {@link Copy#UNCOUNTED} if it was staged as it is; of Parquet, its records. */
    record File(
            String address,
            String stamp,
            long size,
            String sha256,
            String head,
            long records,
            String rowsHash,
            long rows,
            long rejected) {}

    static Manifest of(Position at, Table table, String id, Draft draft, long versionBefore) {
        return new Manifest(at.name(), table.id(), at.next(), id, draft, table.lineage(), versionBefore);
    }

    /** The same batch for a table that has taken this name, and all of whose commits came after the sealing. */
    Manifest forNewTable(String newId) {
        return new Manifest(table, newId, batch, id, draft, lineage, -1);
    }

    Cargo cargo() {
        return draft.cargo();
    }

    Totals totals() {
        return draft.files().stream()
                .map(file -> new Totals(1, Math.max(file.rows(), 0), file.rejected(), file.size()))
                .reduce(Totals.NONE, Totals::plus);
    }

    List<String> addresses() {
        return draft.files().stream().map(File::address).toList();
    }

    /** The copy into the target. */
    Copy copy() {
        Copy.AsGiven asGiven = cargo().asGiven();
        List<Column> columns = cargo().columns();
        List<Copy.Fill> fills = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Copy.Value field =
                    cargo().isParquet() ? new Copy.Named(cargo().parquetFields().get(i)) : new Copy.Field(i + 1);
            fills.add(new Copy.Fill(columns.get(i), field));
        }
        Copy.Format format = asGiven != null
                ? asGiven
                : cargo().isParquet() ? new Copy.Parquet() : new Copy.Staged(columns.size() + 1);
        for (Lineage column : lineage) {
            Copy.Value value = switch (column) {
                case SOURCE_FILE ->
                    format instanceof Copy.Staged ? new Copy.ByOrdinal(addresses()) : new Copy.ByPart(addresses());
                case BATCH_ID -> new Copy.Constant(id);
                case LOADED_AT -> new Copy.Now();
            };
            fills.add(new Copy.Fill(column.column(), value));
        }
        return new Copy(table, id, cargo().parts(), format, fills, asGiven == null ? totals().rows() : Copy.UNCOUNTED);
    }
}
