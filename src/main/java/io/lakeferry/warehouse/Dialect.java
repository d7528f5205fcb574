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
        return transfer.rule() instanceof Transfer.Merge merge
                ? List.of(new MergeStatement(this, transfer, merge).text())
                : overwrite(transfer);
    }

    abstract List<String> overwrite(Transfer transfer);

    /** What follows the verb of an INSERT of the whole scratch table. */
    String allRowsInto(Transfer transfer) {
        String columns = identifiers(transfer.columns());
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
            items.add(cast(value(copy, fill.value()), fill.column().type()) + " AS "
                    + identifier(fill.column().name()));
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

    private String cast(String text, ColumnType type) {
        return type.kind() == ColumnType.Kind.STRING ? text : "CAST(" + text + " AS " + type(type) + ")";
    }

    private String value(Copy copy, Copy.Value value) {
        if (value instanceof Copy.Field field) {
            return field(field.index());
        } else if (value instanceof Copy.Named named) {
            return identifier(named.field());
        } else if (value instanceof Copy.Constant constant) {
            return literal(constant.text());
        } else if (value instanceof Copy.ByOrdinal byOrdinal) {
            return element(literals(byOrdinal.texts()), cast(field(0), ColumnType.INT));
        } else if (value instanceof Copy.ByPart byPart) {
            return IntStream.range(0, copy.parts().size())
                    .mapToObj(i -> " WHEN "
                            + literal(FilenameUtils.getName(copy.parts().get(i))) + " THEN "
                            + literal(byPart.texts().get(i)))
                    .collect(Collectors.joining("", "CASE " + partName(copy.format()), " END"));
        }
        return "current_timestamp";
    }
}
