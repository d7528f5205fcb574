package io.lakeferry.preview;

import io.lakeferry.read.RowSink;
import io.lakeferry.table.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Takes staged rows, keeps the first few, and tallies each column. It walks the bytes, to keep up with the reader. */
final class TableTally implements RowSink {
    private final int rowsToKeep;
    private final List<byte[][]> firstRows = new ArrayList<>();
    private final List<ColumnTally> columns = new ArrayList<>();
    private final Reading reading = new Reading();
    private final CRC32C checksum = new CRC32C();

    /** Where each field of the record at hand ends. The first is the file's ordinal. */
    private int[] bounds = new int[64];

    TableTally(int rowsToKeep) {
        this.rowsToKeep = rowsToKeep;
    }

    @Override
    public void write(byte[] bytes, int length) {
        checksum.update(bytes, 0, length);
        for (int at = 0; at < length; ) {
            int width = split(bytes, at) - 1;
            widen(width);
            byte[][] kept = firstRows.size() < rowsToKeep ? new byte[width][] : null;
            for (int i = 0; i < width; i++) {
                int from = bounds[i] + 1;
                int to = bounds[i + 1];
                if (from < to) {
                    int quote = bytes[from] == '"' ? 1 : 0;
                    columns.get(i).add(bytes, from + quote, to - quote, reading);
                    if (kept != null) {
                        kept[i] = Value.keep(bytes, from + quote, to - quote);
                    }
                }
            }
            if (kept != null) {
                firstRows.add(kept);
            }
            at = bounds[width] + 1;
        }
    }

    /** Notes where each field of one record ends, and gives their number. */
    private int split(byte[] bytes, int start) {
        int fields = 0;
        for (int at = start; ; at++) {
            while (bytes[at] == '"') {
                do {
                    at++;
                } while (bytes[at] != '"');
                at++;
            }
            while (bytes[at] != ',' && bytes[at] != '\n') {
                at++;
            }
            if (fields == bounds.length) {
                bounds = Arrays.copyOf(bounds, fields * 2);
            }
            bounds[fields++] = at;
            if (bytes[at] == '\n') {
                return fields;
            }
        }
    }

    private void widen(int width) {
        while (columns.size() < width) {
            columns.add(new ColumnTally(width));
        }
    }

    /** Adds a later file. */
    void addAll(TableTally file) {
        for (int i = 0; i < file.columns.size(); i++) {
            if (i < columns.size()) {
                columns.get(i).addAll(file.columns.get(i));
            } else {
                columns.add(file.columns.get(i));
            }
        }
        file.firstRows.stream().limit(rowsToKeep - firstRows.size()).forEach(firstRows::add);
    }

    long checksum() {
        return checksum.getValue();
    }

    ColumnTally column(int index) {
        return columns.get(index);
    }

    List<List<@Nullable Object>> firstRows(List<Column> types) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (byte[][] kept : firstRows) {
            List<@Nullable Object> row = new ArrayList<>();
            for (int i = 0; i < kept.length; i++) {
                row.add(kept[i] == null ? null : Value.of(kept[i], types.get(i).type()));
            }
            rows.add(row);
        }
        return rows;
    }
}
