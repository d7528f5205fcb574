package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** How one warehouse spells names, texts and types. Users' text enters SQL only through here. */
public abstract class Dialect {
    Dialect() {}

    public abstract String identifier(String name);

    public abstract String literal(String text);

    abstract String type(ColumnType type);

    /** The element of a list of literals at a position counted from 1. */
    abstract String element(String literals, String position);

    /** The name of the file that a row came from. */
    abstract String partName(Copy.Format format);

    public String name(TableName name) {
        return join(name.parts(), ".", this::identifier);
    }

    String createSchema(TableName table) {
        return "CREATE SCHEMA IF NOT EXISTS " + schemaOf(table);
    }

    String schemaOf(TableName table) {
        List<String> parts = table.parts();
        return join(parts.subList(0, parts.size() - 1), ".", this::identifier);
    }

    String createTable(TableName name, List<Column> columns) {
        return "CREATE TABLE IF NOT EXISTS " + name(name) + " (" + join(columns, ", ", this::definition) + ")";
    }

    String definition(Column column) {
        return identifier(column.name()) + " " + type(column.type());
    }

    String widen(TableName table, Column column) {
        return "ALTER TABLE " + name(table) + " ALTER COLUMN " + identifier(column.name()) + " TYPE "
                + type(column.type());
    }

    /** The statements of a transfer, which make one commit. */
    public List<String> statements(Transfer transfer) {
        if (transfer.rule() instanceof Transfer.Merge merge) {
            return List.of(new MergeStatement(this, transfer, merge).text());
        } else if (transfer.rule() instanceof Transfer.Recount) {
            return transfer.columns().isEmpty() ? List.of() : recount(transfer);
        }
        return overwrite(transfer);
    }

    abstract List<String> recount(Transfer transfer);

    /** The start of a statement that fills a new table, and that the warehouse's driver may send twice. */
    abstract String fill(TableName table);

    /** A select item that repeats its row for each number of the range. */
    abstract String eachNumber(String from, String to);

    /** Expressions that are equal only for the very same value, whatever the collation, and also for maps and -0.0. */
    abstract List<String> comparable(String value, ColumnType type);

    List<String> comparable(String alias, List<Column> columns) {
        return columns.stream()
                .flatMap(column -> comparable(alias + "." + identifier(column.name()), column.type()).stream())
                .toList();
    }

    /** Whether the rows t and s are the same in these columns. */
    String sameRow(List<Column> columns) {
        List<String> target = comparable("t", columns);
        List<String> source = comparable("s", columns);
        return IntStream.range(0, target.size())
                .mapToObj(i -> "(" + target.get(i) + " IS NOT DISTINCT FROM " + source.get(i) + ")")
                .collect(Collectors.joining(" AND "));
    }

    /** Whether = is no test of sameness: it takes 0.0 for -0.0, and refuses maps. */
    static boolean comparesAsText(ColumnType type) {
        return type.shape() != ColumnType.Shape.SCALAR
                || type.kind() == ColumnType.Kind.FLOAT
                || type.kind() == ColumnType.Kind.DOUBLE;
    }

    abstract List<String> overwrite(Transfer transfer);

    /** What follows the verb of an INSERT of the whole scratch table. */
    String allRowsInto(Transfer transfer) {
        String columns = identifiers(transfer.names());
        return name(transfer.table()) + " (" + columns + ") SELECT " + columns + " FROM " + name(transfer.scratch());
    }

    /** The INSERT action of a MERGE whose source is called s. */
    String insertFromSource(List<String> columns) {
        return "INSERT (" + identifiers(columns) + ") VALUES ("
                + join(columns, ", ", column -> "s." + identifier(column)) + ")";
    }

    String identifiers(List<String> names) {
        return join(names, ", ", this::identifier);
    }

    String selectList(Copy copy) {
        List<String> items = new ArrayList<>();
        if (copy.format() instanceof Copy.AsGiven) {
            items.add("*");
        }
        for (Copy.Fill fill : copy.fills()) {
            items.add(typed(copy, fill) + " AS " + identifier(fill.column().name()));
        }
        return String.join(", ", items);
    }

    public String literals(List<String> texts) {
        return join(texts, ", ", this::literal);
    }

    static String field(int index) {
        return "_c" + index;
    }

    static <T> String join(List<T> items, String separator, Function<T, String> spelling) {
        return items.stream().map(spelling).collect(Collectors.joining(separator));
    }

    private String typed(Copy copy, Copy.Fill fill) {
        String value = value(copy, fill.value());
        ColumnType type = fill.column().type();
        if (type.kind() != ColumnType.Kind.STRING) {
            return cast(value, type);
        }
        return fill.value() instanceof Copy.Named || value.equals("NULL") ? cast(value, ColumnType.STRING) : value;
    }

    String cast(String value, ColumnType type) {
        return "CAST(" + value + " AS " + type(type) + ")";
    }

    private String literalOrNull(@Nullable String text) {
        return text == null ? "NULL" : literal(text);
    }

    private String value(Copy copy, Copy.Value value) {
        if (value instanceof Copy.Field field) {
            return field(field.index());
        } else if (value instanceof Copy.Named named) {
            return identifier(named.field());
        } else if (value instanceof Copy.Constant constant) {
            return literalOrNull(constant.text());
        } else if (value instanceof Copy.ByOrdinal byOrdinal) {
            return element(literals(byOrdinal.texts()), cast(field(0), ColumnType.INT));
        } else if (value instanceof Copy.ByPart byPart) {
            return IntStream.range(0, copy.parts().size())
                    .mapToObj(i -> " WHEN "
                            + literal(FilenameUtils.getName(copy.parts().get(i))) + " THEN "
                            + literalOrNull(byPart.texts().get(i)))
                    .collect(Collectors.joining("", "CASE " + partName(copy.format()), " END"));
        }
        return "current_timestamp";
    }
}
