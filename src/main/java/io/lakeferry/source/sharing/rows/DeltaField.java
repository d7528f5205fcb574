package io.lakeferry.source.sharing.rows;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Shape;
import io.lakeferry.table.Widening;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Delta table, or a member of a nested one. Only a struct's members have names.
 *
 * @param physicalName what files and partition values call it
 * @param id the Parquet field id that files know it by, in a table that maps its columns by id
 * @param isVariant whether its text is the JSON of a variant
 */
record DeltaField(
        String name,
        String physicalName,
        @Nullable Integer id,
        ColumnType type,
        boolean isVariant,
        List<DeltaField> members) {
    Column column() {
        return new Column(name, type);
    }

    /** Whether the field that an earlier version had is this one, at most with more members or wider types. */
    boolean continues(DeltaField earlier) {
        if (!name.equals(earlier.name)
                || !physicalName.equals(earlier.physicalName)
                || !Objects.equals(id, earlier.id)
                || isVariant != earlier.isVariant
                || type.shape() != earlier.type.shape()) {
            return false;
        } else if (type.shape() == Shape.STRUCT) {
            return continueAll(members, earlier.members);
        }
        return members.isEmpty()
                ? type.equals(earlier.type) || Widening.allows(earlier.type, type)
                : IntStream.range(0, members.size())
                        .allMatch(i -> members.get(i).continues(earlier.members.get(i)));
    }

    static boolean continueAll(List<DeltaField> fields, List<DeltaField> earlier) {
        return earlier.stream().allMatch(old -> fields.stream().anyMatch(field -> field.continues(old)));
    }

    /** All that decides how it is read. Checkpoints hold a digest of it, so its form must last. */
    String signature() {
        String held = members.isEmpty()
                ? type.name()
                : members.stream().map(DeltaField::signature).collect(Collectors.joining(",", type.shape() + "<", ">"));
        return String.join("\0", name, physicalName, Objects.toString(id, ""), isVariant ? "VARIANT" : held);
    }
}
