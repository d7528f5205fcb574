package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.Failure;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.parquet.Conversion;
import io.lakeferry.read.parquet.Element;
import io.lakeferry.read.parquet.SparkCalendar;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.ColumnType.Shape;
import io.lakeferry.table.DuckDbWords;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The way from a file's field to the value that the table has there, at every depth.
 *
 * @param file as messages name it
 */
record FieldValues(String file, SparkCalendar calendar, ZoneId zone) {
    private static final Conversion LOSSLESS = new Conversion(true, true);
    private static final Set<Kind> INTEGERS = Set.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT);

    /** Whether a CAST does the same on both warehouses. Spark casts a struct by position, and DuckDB by name. */
    static boolean isByCast(DeltaField wanted, StoredField stored) {
        Element element = stored.element();
        if (wanted.isVariant()) {
            return false;
        } else if (wanted.members().isEmpty()) {
            return LOSSLESS.into(wanted.type(), element, stored.sql())
                    .filter(Conversion.Way::byCast)
                    .isPresent();
        }
        return element.type().equals(wanted.type())
                && IntStream.range(0, wanted.members().size()).allMatch(i -> isInPlace(wanted, stored, i));
    }

    private static boolean isInPlace(DeltaField wanted, StoredField stored, int index) {
        DeltaField member = wanted.members().get(index);
        if (wanted.type().shape() != Shape.STRUCT) {
            return isByCast(member, wanted.type().shape() == Shape.MAP ? stored.entry(index) : stored.item());
        }
        List<StoredField> fields = stored.fields();
        return StoredField.find(fields, member)
                .filter(found -> found.sql().equals(fields.get(index).sql()) && isByCast(member, found))
                .isPresent();
    }

    /** DuckDB's expression for the wanted field among the stored ones. */
    String sql(DeltaField wanted, List<StoredField> stored) {
        if (wanted.id() != null
                && stored.stream().allMatch(field -> field.node().id() == null)) {
            throw new Failure(file + " lacks the field ids by which the table maps its columns. Tell the provider.");
        }
        return StoredField.find(stored, wanted)
                .map(found -> value(wanted, found))
                .orElseGet(() -> Conversion.cast("NULL", wanted.type()));
    }

    private String value(DeltaField wanted, StoredField stored) {
        String value = stored.sql();
        List<DeltaField> members = wanted.members();
        if (stored.element().storage() == Element.Storage.ALWAYS_NULL) {
            return Conversion.cast("NULL", wanted.type());
        } else if (wanted.isVariant()) {
            return "CAST(CAST(" + variant(stored) + " AS JSON) AS VARCHAR)";
        } else if (wanted.type().shape() != stored.element().type().shape()) {
            throw mismatch(wanted.type().name(), stored);
        }
        return switch (wanted.type().shape()) {
            case ARRAY -> Conversion.eachOf(value, value(members.get(0), stored.item()));
            case MAP ->
                "map(" + Conversion.eachOf("map_keys(" + value + ")", value(members.get(0), stored.entry(0))) + ", "
                        + Conversion.eachOf("map_values(" + value + ")", value(members.get(1), stored.entry(1))) + ")";
            case STRUCT -> {
                List<StoredField> fields = stored.fields();
                yield Conversion.rebuilt(
                        value,
                        members.stream()
                                .map(member -> DuckDbWords.identifier(member.name()) + " := " + sql(member, fields))
                                .toList());
            }
            case SCALAR, UNKNOWN ->
                scalar(wanted.type(), stored)
                        .orElseThrow(() -> mismatch(wanted.type().name(), stored));
        };
    }

    /** Only newer writers mark the pair of binaries as a variant. */
    private String variant(StoredField stored) {
        if (stored.node().type().equals("VARIANT")) {
            return stored.sql();
        }
        List<StoredField> pair = stored.element().type().shape() == Shape.STRUCT ? stored.fields() : List.of();
        return StoredField.named(pair, "metadata")
                .filter(unused -> pair.size() == 2)
                .flatMap(metadata -> StoredField.named(pair, "value")
                        .map(value -> "variant_bytes_to_variant(" + metadata.sql() + " || " + value.sql() + ")"))
                .orElseThrow(() -> mismatch("VARIANT", stored));
    }

    private Optional<String> scalar(ColumnType wanted, StoredField stored) {
        Element element = stored.element();
        ColumnType own = element.type();
        // Some writers leave out the marks that tell text from bytes, and small integers from others.
        if (wanted.equals(ColumnType.STRING) && !own.equals(wanted)) {
            return Optional.of("decode(" + stored.sql() + ")").filter(unused -> own.equals(ColumnType.BINARY));
        } else if (INTEGERS.contains(wanted.kind()) && INTEGERS.contains(own.kind())) {
            return Optional.of(Conversion.cast(stored.sql(), wanted));
        } else if (LOSSLESS.into(wanted, element, stored.sql()).isEmpty()) {
            return Optional.empty();
        }
        return LOSSLESS.into(own, element, stored.sql())
                .map(way -> Conversion.cast(calendar.meant(element, way.sql(), zone), wanted));
    }

    private Failure mismatch(String wanted, StoredField stored) {
        return new Failure(file + " holds " + Shown.name(stored.element().type().name()) + " in its field "
                + Shown.value(stored.node().name()) + ", where the table has " + Shown.name(wanted)
                + ". Tell the provider.");
    }
}
