package io.lakeferry.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table as it is now.
 *
 * @param id stays the same for the table's life, and differs once it is dropped and created again
 * @param isOwn whether Lakeferry created it
 */
public record Table(TableName name, String id, List<Column> columns, boolean isOwn) {
    public Table(TableName name, String id, List<Column> columns) {
        this(name, id, columns, false);
    }

    public Optional<Column> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .findFirst();
    }

    /** The table with these columns in place of those of the same names, or after the others. */
    public Table with(List<Column> changed) {
        Map<String, Column> all = new LinkedHashMap<>();
        Stream.concat(columns.stream(), changed.stream()).forEach(column -> all.put(column.name(), column));
        return new Table(name, id, List.copyOf(all.values()), isOwn);
    }

    /** The columns that files fill. */
    public List<Column> dataColumns() {
        return columns.stream().filter(column -> Lineage.of(column).isEmpty()).toList();
    }

    /** Those that are left to Lakeferry, where a source fills these columns itself. */
    public List<Lineage> lineageBeside(List<Column> filled) {
        return lineage().stream()
                .filter(lineage -> filled.stream()
                        .noneMatch(column ->
                                column.name().equalsIgnoreCase(lineage.column().name())))
                .toList();
    }

    public List<Lineage> lineage() {
        return columns.stream().flatMap(column -> Lineage.of(column).stream()).toList();
    }
}
