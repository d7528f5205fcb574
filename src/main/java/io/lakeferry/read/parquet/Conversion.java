package io.lakeferry.read.parquet;

import io.lakeferry.read.parquet.Element.Storage;
import io.lakeferry.read.value.Slot;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.DuckDbWords;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The ways from a Parquet type into a table's type that change no value.
 *
 * @param timesFit whether the column's dates and times are all ones that a table can hold
 * @param utc whether a time without an offset is in UTC
 */
public record Conversion(boolean timesFit, boolean utc) {
    /** The digits of each integer type's largest value. */
    private static final Map<Kind, Integer> INTEGERS =
            Map.of(Kind.TINYINT, 3, Kind.SMALLINT, 5, Kind.INT, 10, Kind.BIGINT, 19);

    /** Integers of up to this many digits are exact. */
    private static final Map<Kind, Integer> FLOATS = Map.of(Kind.FLOAT, 7, Kind.DOUBLE, 15);

    /**
     * One such way.
     *
     * @param sql DuckDB's expression
     * @param byCast whether a CAST does the same on both warehouses
     */
    public record Way(String sql, boolean byCast) {}

    /** The value as text. A nested one is JSON, and bytes are Base64. */
    static String text(Element element, String value) {
        ColumnType type = element.type();
        if (!element.members().isEmpty()) {
            ColumnType json = element.withLeaves(leaf ->
                    leaf.isTemporal() || leaf.type().equals(ColumnType.BINARY) ? ColumnType.STRING : leaf.type());
            Way way = new Conversion(true, true).into(json, element, value).orElseThrow();
            return "CAST(to_json(" + way.sql() + ") AS VARCHAR)";
        } else if (element.storage() == Storage.INT96) {
            return "CAST(" + member(value, 0) + " AS VARCHAR) || ' ' || CAST(" + member(value, 1)
                    + " AS VARCHAR) || '+00'";
        } else if (element.storage() == Storage.WIDE_DECIMAL) {
            return WideDecimals.text(value, element.scale());
        } else if (type.equals(ColumnType.BINARY)) {
            return "to_base64(" + value + ")";
        }
        String text = "CAST(" + value + " AS VARCHAR)";
        return type.kind() == Kind.DECIMAL && type.size() == type.scale() ? "replace(" + text + ", '.', '0.')" : text;
    }

    public static String member(String struct, int index) {
        return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
    }

    public static String cast(String value, ColumnType type) {
        return "CAST(" + value + " AS " + DuckDbWords.type(type) + ")";
    }

    /** A lambda's parameter. It hides any outer one, which its body never needs. */
    public static String eachOf(String list, String body) {
        return "list_transform(" + list + ", lambda x: " + body + ")";
    }

    /** Empty if some value of the element's type might not fit. */
    public Optional<Way> into(ColumnType target, Element element, String value) {
        ColumnType own = element.type();
        if (!target.isKnown()) {
            return Optional.empty();
        } else if (element.storage() == Storage.ALWAYS_NULL) {
            return Optional.of(new Way(cast("NULL", target), false));
        } else if (target.equals(ColumnType.STRING)) {
            return Optional.of(new Way(text(element, value), own.equals(target)));
        } else if (own.shape() != target.shape()) {
            return Optional.empty();
        }
        return switch (own.shape()) {
            case ARRAY -> each(target, element, 0, value);
            case MAP ->
                each(target, element, 0, "map_keys(" + value + ")")
                        .flatMap(keys -> each(target, element, 1, "map_values(" + value + ")")
                                .map(values -> new Way(
                                        "map(" + keys.sql() + ", " + values.sql() + ")",
                                        keys.byCast() && values.byCast())));
            case STRUCT -> struct(target, element, value);
            case SCALAR, UNKNOWN -> scalar(target, element, value);
        };
    }

    private Optional<Way> each(ColumnType target, Element element, int index, String list) {
        return into(target.members().get(index).type(), element.members().get(index), "x")
                .map(way -> new Way(eachOf(list, way.sql()), way.byCast()));
    }

    private Optional<Way> struct(ColumnType target, Element element, String value) {
        List<String> wanted = target.members().stream().map(Column::name).toList();
        List<String> names = element.members().stream().map(Element::name).toList();
        if (!wanted.containsAll(names)) {
            names = element.match(new Table(TableName.parse("struct"), "", target.members())).stream()
                    .map(Slot::column)
                    .map(Column::name)
                    .toList();
        }
        if (!wanted.containsAll(names) || names.stream().distinct().count() < names.size()) {
            return Optional.empty();
        }
        // Spark casts a struct by position, and DuckDB by name.
        boolean byCast = names.equals(wanted);
        List<String> fields = new ArrayList<>();
        for (Column field : target.members()) {
            int index = names.indexOf(field.name());
            Optional<Way> way = index < 0
                    ? Optional.of(new Way(cast("NULL", field.type()), false))
                    : into(field.type(), element.members().get(index), member(value, index));
            if (way.isEmpty() || !field.type().isKnown()) {
                return Optional.empty();
            }
            byCast = byCast
                    && way.get().byCast()
                    && element.members().get(index).name().equalsIgnoreCase(field.name());
            fields.add(DuckDbWords.identifier(field.name()) + " := " + way.get().sql());
        }
        return Optional.of(new Way(rebuilt(value, fields), byCast));
    }

    /** A struct of these fields, each written as name := value, that is NULL where the original is. */
    public static String rebuilt(String struct, List<String> fields) {
        return "CASE WHEN " + struct + " IS NOT NULL THEN struct_pack(" + String.join(", ", fields) + ") END";
    }

    private Optional<Way> scalar(ColumnType target, Element element, String value) {
        if ((element.isTemporal() && !timesFit) || !(element.type().equals(target) || widens(element.type(), target))) {
            return Optional.empty();
        }
        String typed = element.storage() == Storage.INT96
                ? member(value, 0) + " + CAST(" + member(value, 1) + " AS TIME)"
                : value;
        return Optional.of(new Way(cast(typed, target), true));
    }

    private boolean widens(ColumnType from, ColumnType to) {
        Integer digits = INTEGERS.get(from.kind());
        int room = to.kind() == Kind.DECIMAL
                ? to.size() - to.scale()
                : INTEGERS.getOrDefault(to.kind(), FLOATS.getOrDefault(to.kind(), 0));
        return switch (from.kind()) {
            case DECIMAL ->
                to.kind() == Kind.DECIMAL && to.scale() >= from.scale() && room >= from.size() - from.scale();
            case FLOAT -> to.kind() == Kind.DOUBLE;
            case DATE, TIMESTAMP_NTZ -> to.kind() == Kind.TIMESTAMP_NTZ || (to.kind() == Kind.TIMESTAMP && utc);
            default -> digits != null && digits <= room;
        };
    }
}
