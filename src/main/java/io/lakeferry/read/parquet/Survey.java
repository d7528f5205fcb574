package io.lakeferry.read.parquet;

import io.lakeferry.read.parquet.Element.Storage;
import io.lakeferry.read.value.Slot;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.ColumnType.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What one pass over a file's columns found. It decodes every page, so a damaged one fails here and not in the COPY. */
final class Survey {
    enum Trait {
        /** No value in a column that needs one. */
        NULLS,
        /** Times finer than a microsecond. */
        FINER,
        /** Years outside 1 to 9999. */
        FAR,
        /** Dates and times that Spark's old calendar puts elsewhere. */
        EARLY
    }

    private record Finding(int position, Trait trait) {}

    private final Set<Finding> found = new HashSet<>();

    /** Throws BadFile. */
    static Survey of(ParquetFile file, List<Slot> slots) {
        Survey survey = new Survey();
        int from = 0;
        do {
            int to = Math.min(from + Engine.COLUMNS_AT_ONCE, slots.size());
            survey.scan(file, slots.subList(from, to));
            from = to;
        } while (from < slots.size());
        return survey;
    }

    private void scan(ParquetFile file, List<Slot> slots) {
        List<Integer> positions =
                slots.stream().map(slot -> slot.field().position()).toList();
        List<Finding> asked = new ArrayList<>();
        List<String> aggregates = new ArrayList<>();
        for (Slot slot : slots) {
            int position = slot.field().position();
            file.requireReadable(position);
            String value = ParquetFile.column(position);
            for (Trait trait : Trait.values()) {
                Optional<String> test = trait == Trait.NULLS
                        ? lacking(slot, file.columns().get(position), value)
                        : anywhere(file.columns().get(position), value, trait)
                                .filter(unused -> trait != Trait.EARLY
                                        || file.footer().calendar().hasJulian());
                test.ifPresent(sql -> {
                    asked.add(new Finding(position, trait));
                    aggregates.add("bool_or(" + sql + ")");
                });
            }
        }
        aggregates.add("count(*)");
        aggregates.add(
                positions.stream().map(ParquetFile::column).collect(Collectors.joining(", ", "max(hash(0, ", "))")));
        file.requireAllRows(file.engine()
                .query(file.name(), "SELECT " + String.join(", ", aggregates) + " FROM " + file.from(), row -> {
                    for (int i = 0; i < asked.size(); i++) {
                        if (row.getBoolean(i + 1)) {
                            found.add(asked.get(i));
                        }
                    }
                    return row.getLong(asked.size() + 1);
                })
                .get(0));
        for (int position : positions) {
            if (has(position, Trait.EARLY)) {
                throw file.refusal(
                        position,
                        "has dates before 1582 or times before 1900 in Spark's old calendar, which would move them."
                                + " Write the file with Spark's rebase modes set to CORRECTED.");
            }
        }
    }

    private static Optional<String> lacking(Slot slot, Element element, String value) {
        if (slot.requiredBy() != null && element.type().kind() == Kind.STRING) {
            return Optional.of("coalesce(trim(" + Conversion.text(element, value) + ", ' \t\u00A0'), '') = ''");
        }
        return Optional.of(value + " IS NULL")
                .filter(unused -> slot.requiredBy() != null || !slot.column().nullable());
    }

    boolean has(int position, Trait trait) {
        return found.contains(new Finding(position, trait));
    }

    /** Empty if no value of this type can have the trait. */
    private static Optional<String> anywhere(Element element, String value, Trait trait) {
        if (element.members().isEmpty()) {
            return element.isTemporal()
                    ? Optional.of(test(element, value, trait)).filter(sql -> !sql.isEmpty())
                    : Optional.empty();
        }
        Shape shape = element.type().shape();
        return IntStream.range(0, element.members().size())
                .mapToObj(i -> {
                    Element member = element.members().get(i);
                    String list = shape == Shape.ARRAY ? value : (i == 0 ? "map_keys(" : "map_values(") + value + ")";
                    return shape == Shape.STRUCT
                            ? anywhere(member, Conversion.member(value, i), trait)
                            : anywhere(member, "x", trait)
                                    .map(test -> "list_contains(" + Conversion.eachOf(list, test) + ", true)");
                })
                .flatMap(Optional::stream)
                .reduce((one, other) -> one + " OR " + other);
    }

    private static String test(Element time, String value, Trait trait) {
        boolean int96 = time.storage() == Storage.INT96;
        boolean date = time.type().kind() == Kind.DATE;
        String day = int96 ? Conversion.member(value, 0) : value;
        String lastMoment = int96 || date ? "'9999-12-31'" : "'9999-12-31 23:59:59.999999'";
        return switch (trait) {
            case FINER ->
                time.hasNanos() ? "epoch_ns(" + (int96 ? Conversion.member(value, 1) : value) + ") % 1000 <> 0" : "";
            case FAR -> time.storage() == Storage.NANOS ? "" : day + " NOT BETWEEN '0001-01-01' AND " + lastMoment;
            case EARLY -> day + (date ? " < '1582-10-15'" : " < '1900-01-01'");
            case NULLS -> "";
        };
    }
}
