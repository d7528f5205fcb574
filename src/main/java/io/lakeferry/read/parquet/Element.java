package io.lakeferry.read.parquet;

import io.lakeferry.read.Binding;
import io.lakeferry.read.Destination;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Field;
import io.lakeferry.read.value.Slot;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.ColumnType.Shape;
import io.lakeferry.table.DuckDbWords;
import io.lakeferry.table.Table;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, or a member of a nested one.
 *
 * @param type the nearest that Databricks has
 * @param scale of a {@link Storage#WIDE_DECIMAL}
 */
public record Element(String name, ColumnType type, Storage storage, int scale, List<Element> members) {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_]{1,255}");

    public enum Storage {
        PLAIN,
        /** An instant in nanoseconds, which Databricks cuts to microseconds. It is read as a date and a time. */
        INT96,
        NANOS,
        HALF_FLOAT,
        /** A UUID, a time of day or an interval, for which Databricks has no type. */
        SPELLED,
        WIDE_DECIMAL,
        ALWAYS_NULL,
        UNREADABLE
    }

    /** The same column is given as the file describes it, and as it reads once wide decimals are unmarked. */
    static Element of(Footer.Node described, Footer.Node read) {
        return of(
                described.name(),
                DuckDbWords.parseType(read.type()),
                described.leaves().iterator());
    }

    private static Element of(String name, ColumnType type, Iterator<Footer.Node> leaves) {
        if (!type.members().isEmpty()) {
            List<Element> members = type.members().stream()
                    .map(member -> of(member.name(), member.type(), leaves))
                    .toList();
            List<Column> columns = members.stream()
                    .map(member -> new Column(member.name, member.type))
                    .toList();
            return new Element(name, ColumnType.nested(type.shape(), columns), Storage.PLAIN, 0, members);
        }
        Footer.Node leaf = leaves.next();
        if (leaf.isWideDecimal()) {
            return type.equals(ColumnType.BINARY)
                    ? new Element(name, ColumnType.STRING, Storage.WIDE_DECIMAL, leaf.scale(), List.of())
                    : leaf(name, ColumnType.other("DECIMAL(" + leaf.precision() + ")"), Storage.UNREADABLE);
        } else if (leaf.physical().equals("INT96")) {
            return leaf(name, ColumnType.TIMESTAMP, Storage.INT96);
        } else if (leaf.annotation().contains("Float16")) {
            return leaf(name, type, Storage.HALF_FLOAT);
        }
        return switch (type.name()) {
            case "UTINYINT" -> leaf(name, ColumnType.of(Kind.SMALLINT), Storage.PLAIN);
            case "USMALLINT" -> leaf(name, ColumnType.INT, Storage.PLAIN);
            case "UINTEGER" -> leaf(name, ColumnType.BIGINT, Storage.PLAIN);
            case "UBIGINT" -> leaf(name, ColumnType.decimal(20, 0), Storage.PLAIN);
            case "JSON" -> leaf(name, ColumnType.STRING, Storage.PLAIN);
            case "TIMESTAMP_NS" -> leaf(name, ColumnType.TIMESTAMP_NTZ, Storage.NANOS);
            case "TIMESTAMPTZ_NS" -> leaf(name, ColumnType.TIMESTAMP, Storage.NANOS);
            case "UUID", "TIME", "TIME_NS", "TIME WITH TIME ZONE", "INTERVAL" ->
                leaf(name, ColumnType.STRING, Storage.SPELLED);
            case "\"NULL\"" -> leaf(name, ColumnType.STRING, Storage.ALWAYS_NULL);
            // DuckDB would cut these to microseconds.
            default ->
                leaf(
                        name,
                        type,
                        type.isKnown() && !leaf.annotation().contains("NanoSeconds")
                                ? Storage.PLAIN
                                : Storage.UNREADABLE);
        };
    }

    private static Element leaf(String name, ColumnType type, Storage storage) {
        return new Element(name, type, storage, 0, List.of());
    }

    Stream<Element> leaves() {
        return members.isEmpty() ? Stream.of(this) : members.stream().flatMap(Element::leaves);
    }

    boolean isReadableBySpark() {
        return leaves().allMatch(leaf -> leaf.storage == Storage.PLAIN || leaf.storage == Storage.INT96);
    }

    boolean hasNanos() {
        return storage == Storage.NANOS || storage == Storage.INT96;
    }

    public boolean isTemporal() {
        return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.TIMESTAMP_NTZ;
    }

    /** The type for a new table. With finer times than microseconds, those are text. */
    ColumnType ownType(boolean finer) {
        if (members.isEmpty()) {
            return finer && hasNanos() ? ColumnType.STRING : type;
        }
        List<String> names = members.stream().map(Element::name).toList();
        boolean plain = names.stream().allMatch(PLAIN_NAME.asMatchPredicate())
                && names.stream()
                                .map(text -> text.toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        == names.size();
        // Delta refuses spaces and punctuation in a field's name.
        List<String> usable = plain || type.shape() != Shape.STRUCT
                ? names
                : match(null).stream().map(slot -> slot.column().name()).toList();
        return ColumnType.nested(
                type.shape(),
                IntStream.range(0, members.size())
                        .mapToObj(i -> new Column(usable.get(i), members.get(i).ownType(finer)))
                        .toList());
    }

    /** The type with its own names, and other types for its leaves. */
    ColumnType withLeaves(Function<Element, ColumnType> types) {
        return members.isEmpty()
                ? types.apply(this)
                : ColumnType.nested(
                        type.shape(),
                        members.stream()
                                .map(member -> new Column(member.name, member.withLeaves(types)))
                                .toList());
    }

    /** A struct's fields go by the same rules for names as a table's columns. */
    List<Slot> match(@Nullable Table struct) {
        return Binding.of(fields(members), new ReadOptions().naming(), Destination.of(struct))
                .slots();
    }

    static List<Field> fields(List<Element> elements) {
        return IntStream.range(0, elements.size())
                .mapToObj(i -> new Field(i, elements.get(i).name))
                .toList();
    }
}
