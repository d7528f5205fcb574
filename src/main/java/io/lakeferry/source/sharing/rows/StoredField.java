package io.lakeferry.source.sharing.rows;

import io.lakeferry.read.parquet.Conversion;
import io.lakeferry.read.parquet.Element;
import io.lakeferry.read.parquet.Footer.Node;
import io.lakeferry.read.parquet.ParquetFile;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Shape;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A field of a Parquet file.
 *
 * @param element as DuckDB reads it
 * @param node as the footer lists it, with its id
 * @param sql its value in a query of the file
 */
record StoredField(Element element, Node node, String sql) {
    /** What {@link Conversion#eachOf} calls each item. */
    private static final String ITEM = "x";

    static List<StoredField> columns(ParquetFile file) {
        return IntStream.range(0, file.columns().size())
                .mapToObj(i -> new StoredField(
                        file.columns().get(i), file.footer().columns().get(i), ParquetFile.column(i)))
                .toList();
    }

    /** Empty if the file was written before the table had that field. */
    static Optional<StoredField> find(List<StoredField> stored, DeltaField wanted) {
        Integer id = wanted.id();
        return id == null
                ? named(stored, wanted.physicalName())
                : stored.stream().filter(field -> id.equals(field.node.id())).findFirst();
    }

    static Optional<StoredField> named(List<StoredField> stored, String name) {
        return stored.stream()
                .filter(field -> field.node.name().equals(name))
                .findFirst()
                .or(() -> stored.stream()
                        .filter(field -> field.node.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** A struct's fields. */
    List<StoredField> fields() {
        return IntStream.range(0, element.members().size())
                .mapToObj(i -> new StoredField(
                        element.members().get(i), node.children().get(i), Conversion.member(sql, i)))
                .toList();
    }

    /** A list's items. Old layouts repeat the item itself, within a list's group or without one. */
    StoredField item() {
        Element read = element.members().get(0);
        if (!node.annotation().startsWith("LIST")) {
            return new StoredField(read, node, ITEM);
        }
        Node repeated = node.children().get(0);
        if (repeated.children().size() != 1 || repeated.annotation().matches("(LIST|MAP).*")) {
            return new StoredField(read, repeated, ITEM);
        }
        Node only = repeated.children().get(0);
        if (!repeated.name().equals("array") && !repeated.name().equals(node.name() + "_tuple")) {
            return new StoredField(read, only, ITEM);
        }
        // These two names mark a struct of one field, which DuckDB takes for that field.
        ColumnType struct = ColumnType.nested(Shape.STRUCT, List.of(new Column(only.name(), read.type())));
        return new StoredField(
                new Element("", struct, Element.Storage.PLAIN, 0, List.of(read)), repeated, "row(" + ITEM + ")");
    }

    /** A map's keys for 0, and its values for 1. */
    StoredField entry(int index) {
        Node entries = node.children().size() == 1 ? node.children().get(0) : node;
        return new StoredField(element.members().get(index), entries.children().get(index), ITEM);
    }
}
