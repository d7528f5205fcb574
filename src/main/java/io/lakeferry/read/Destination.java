package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import io.lakeferry.table.Column;
import io.lakeferry.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a batch's rows go into, and what its load asks of them.
 *
 * @param table null for a new table, whose types come from the values
 * @param mayChange whether the table may gain columns and wider types, which {@link Verdict.Ready} then shows
 * @param required the columns that each file must have and each row must fill, with the option that asks for each
 * @param numbered whether each staged row ends with {@link Column#ROW}
 * @param emptyCounts whether a file without rows says something, so that it too must have a header that fits
 */
public record Destination(
        @Nullable Table table, boolean mayChange, Map<String, String> required, boolean numbered, boolean emptyCounts) {
    /** The table as it is, or a new one. */
    public static Destination of(@Nullable Table table) {
        return new Destination(table, false, Map.of(), false, false);
    }

    /** The column that an option means by this name, which may differ in case and spacing. */
    public static Optional<Column> find(List<Column> columns, String name) {
        List<Field> fields = IntStream.range(0, columns.size())
                .mapToObj(i -> new Field(i, columns.get(i).name()))
                .toList();
        return Matching.match(Matching.named(fields), List.of(name)).keySet().stream()
                .map(columns::get)
                .findFirst();
    }

    /** The table's columns that files fill; none for a new table. */
    public List<Column> columns() {
        return table == null ? List.of() : table.dataColumns();
    }

    /** The same demands, of a table with other columns. A new table stays new. */
    public Destination with(List<Column> columns) {
        return table == null
                ? this
                : new Destination(
                        new Table(table.name(), table.id(), columns), mayChange, required, numbered, emptyCounts);
    }
}
