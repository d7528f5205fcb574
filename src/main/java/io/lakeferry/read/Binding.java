package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.value.Slot;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which of a file's fields fill which columns.
 *
 * @param unknown the fields for which the table has no column yet, as messages show them
 * @param problem why a file with these fields cannot be loaded, if it has rows
 * @param gap the same, for a reason that more fields could remove
 */
public record Binding(
        List<Field> fields,
        List<Slot> slots,
        List<String> notes,
        List<String> unknown,
        @Nullable String problem,
        @Nullable String gap) {
    public static Binding of(List<Field> fields, Naming naming, Destination destination) {
        Selection selection = new Selection(fields, naming);
        Vacancies columns = new Vacancies(destination.columns(), selection.named());
        List<Slot> slots = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (Selection.Choice choice : selection.choices) {
            String name = columns.nameFor(slots.size());
            Column existing = columns.take(name);
            ColumnType declared = choice.declared();
            if (existing != null) {
                Slot.Growth growth = new Slot.Growth(destination.mayChange(), declared);
                slots.add(new Slot(choice.field(), existing, typing(declared, true), null, growth));
                continue;
            }
            slots.add(newSlot(choice.field(), name, declared, naming.allText()));
            if (destination.table() != null) {
                unknown.add(Shown.value(
                        StringUtils.defaultIfEmpty(choice.named().field().text(), name)));
            }
        }
        List<String> notes = new ArrayList<>(selection.notes);
        List<String> lacking = columns.left();
        if (!lacking.isEmpty()) {
            notes.add("The file lacks " + Shown.some(lacking) + ", which the table has.");
        }
        String gap = require(slots, destination);
        String problem = unknown.isEmpty() || destination.mayChange() ? problem(slots) : mismatch(unknown, lacking);
        return new Binding(
                fields,
                slots,
                notes,
                unknown,
                selection.problem().orElse(problem),
                unknown.isEmpty() || lacking.isEmpty() ? gap : mismatch(unknown, lacking));
    }

    /** Why the file cannot be loaded, given that it has no more fields than these. */
    public @Nullable String refusal() {
        return problem != null ? problem : gap;
    }

    /** Marks the slots that must be filled, and says which the file lacks. */
    private static @Nullable String require(List<Slot> slots, Destination destination) {
        List<Column> filled = slots.stream().map(Slot::column).toList();
        for (Map.Entry<String, String> need : new TreeMap<>(destination.required()).entrySet()) {
            int index = Destination.find(destination.columns(), need.getKey())
                    .or(() -> Destination.find(filled, need.getKey()))
                    .map(column -> filled.stream().map(Column::name).toList().indexOf(column.name()))
                    .orElse(-1);
            if (index < 0) {
                return "the file has no column " + Shown.value(need.getKey()) + ", which " + need.getValue()
                        + " names. It fills "
                        + Shown.some(filled.stream().map(Column::name).toList())
                        + ". Correct " + need.getValue() + ", or match the name with rename.";
            }
            slots.set(index, slots.get(index).neededBy(need.getValue()));
        }
        return null;
    }

    private static Slot newSlot(Field field, String name, @Nullable ColumnType declared, boolean allText) {
        ColumnType type = declared != null ? declared : allText ? ColumnType.STRING : field.type();
        return new Slot(
                field,
                new Column(name, type != null ? type : ColumnType.STRING),
                typing(declared, type != null),
                null,
                null);
    }

    private static Slot.Typing typing(@Nullable ColumnType declared, boolean known) {
        if (declared != null && declared.kind() != ColumnType.Kind.STRING) {
            return Slot.Typing.DECLARED;
        }
        return known ? Slot.Typing.KNOWN : Slot.Typing.GUESSED;
    }

    private static String mismatch(List<String> unknown, List<String> lacking) {
        return lacking.isEmpty()
                ? "the table has no column for " + Shown.some(unknown)
                        + ". Set schemaChange=evolve to have it added, or leave it out with exclude, or match it with rename."
                : "the file brings " + Shown.some(unknown) + ", which the table lacks, and lacks " + Shown.some(lacking)
                        + ". If it is the right file, match the names with rename, or leave columns out with exclude."
                        + " If both changes are meant, add the new columns with ALTER TABLE, or create the table with"
                        + " all columns if it does not exist yet, and load it again.";
    }

    private static @Nullable String problem(List<Slot> slots) {
        Set<String> names = new HashSet<>();
        for (Slot slot : slots) {
            Column column = slot.column();
            if (column.type().kind() == ColumnType.Kind.OTHER) {
                return "column " + column.name() + " has the type " + column.type()
                        + (slot.field().type() == null
                                ? ", whose values Lakeferry cannot check. Leave it out with exclude, or load it into a text column."
                                : ", which loads only from a Parquet file that is not packed. Unpack the file, leave the column out with exclude, or make it text with types="
                                        + column.name() + ":string.");
            } else if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
                return "two fields would fill column " + column.name()
                        + ". Change rename, or leave one out with exclude.";
            }
        }
        return null;
    }
}
