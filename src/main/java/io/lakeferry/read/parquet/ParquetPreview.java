package io.lakeferry.read.parquet;

import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Format;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads Parquet files of the same columns and types to show them. Nested and binary values come as text. */
public final class ParquetPreview implements Format {
    private final ParquetFormat format;
    private Map<String, Column> kept = Map.of();
    private Map<String, Column> last = Map.of();

    public ParquetPreview(ReadOptions options) {
        format = new ParquetFormat(options);
    }

    @Override
    public void read(String name, InputStream in, Members members) throws IOException {
        last = kept;
        format.read(
                name,
                in,
                members,
                columns -> {
                    last = columns.stream().collect(Collectors.toMap(Column::name, column -> column));
                    return !hadOtherColumns();
                },
                type -> type.kind() == ColumnType.Kind.OTHER ? ColumnType.STRING : type);
    }

    /** Whether the last file was left unread, since it differs from those that were kept. */
    public boolean hadOtherColumns() {
        return !kept.isEmpty() && !kept.equals(last);
    }

    /** The file that was read last joins the others. */
    public void keep() {
        kept = last;
    }

    /** The column as a load creates it. */
    public Column real(Column shown) {
        return kept.getOrDefault(shown.name(), shown);
    }
}
