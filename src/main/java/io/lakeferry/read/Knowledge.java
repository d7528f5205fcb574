package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.value.Belief;
import io.lakeferry.read.value.Conventions;
import io.lakeferry.read.value.Evidence;
import io.lakeferry.read.value.Form;
import io.lakeferry.read.value.Room;
import io.lakeferry.read.value.Slot;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a batch knows: from the files of this pass that succeeded, and as hints from the passes before. */
final class Knowledge {
    private final Conventions conventions;
    private final Map<String, Form> forms = new HashMap<>();
    private final Set<String> timestamps = new HashSet<>();
    private final Map<String, Set<Field>> lateFields = new HashMap<>();

    private List<Slot> slots = List.of();
    private List<Evidence> evidence = List.of();
    private boolean lackedFields;

    Knowledge(Map<String, String> remembered) {
        conventions = new Conventions(remembered);
    }

    Optional<String> refusal(String file) {
        return conventions.refusal(file);
    }

    /** The batch's columns in staged order, or none before the first file with rows. */
    List<Slot> slots() {
        return slots;
    }

    /** The member's fields, with those that an earlier pass met late. */
    List<Field> fields(Records member) {
        Map<Integer, Field> all = new TreeMap<>();
        Stream.concat(lateFields.getOrDefault(member.name(), Set.of()).stream(), member.fields().stream())
                .forEach(field -> all.put(field.position(), field));
        return List.copyOf(all.values());
    }

    /** The slot with the type that an earlier pass fixed, if it did. */
    Slot refined(Slot slot) {
        return timestamps.contains(slot.column().name()) ? slot.knownAs(ColumnType.TIMESTAMP) : slot;
    }

    List<Belief> beliefs(Conventions.Sheet sheet, Conventions.Sheet preview) {
        return conventions.beliefs(
                sheet,
                preview,
                i -> form(i, sheet, preview),
                i -> sheet.evidence().get(i).isFreeText()
                        || (!evidence.isEmpty() && evidence.get(i).isFreeText()));
    }

    private Form form(int index, Conventions.Sheet sheet, Conventions.Sheet preview) {
        Slot slot = sheet.slots().get(index);
        Form known =
                slot.typing() == Slot.Typing.GUESSED ? forms.get(slot.column().name()) : Form.UNKNOWN;
        if (known != null) {
            return known;
        }
        Evidence all = new Evidence();
        if (!evidence.isEmpty()) {
            all.addFile(evidence.get(index));
        }
        all.addFile(preview.evidence().get(index));
        all.addFile(sheet.evidence().get(index));
        return all.form();
    }

    /** Throws BadFile if each value of the file has a wider type that takes it, but no one type takes them all. */
    void requireRoom(String file, List<Conventions.Sheet> sheets) {
        List<Slot> own = sheets.isEmpty() ? List.of() : sheets.get(0).slots();
        for (int i = 0; i < own.size(); i++) {
            Room room = evidence.isEmpty() ? null : evidence.get(i).room();
            for (Conventions.Sheet sheet : sheets) {
                room = Room.both(room, sheet.evidence().get(i).room());
            }
            if (room != null && own.get(i).widened(room).isEmpty()) {
                throw new BadFile(file + ", column " + own.get(i).column().name() + ": the values need "
                        + room.wholeDigits() + " digits before the point and " + room.scale()
                        + " after it, and a DECIMAL has " + ColumnType.MAX_DIGITS
                        + " in all. Correct them, or load them into a column of text.");
            }
        }
    }

    /** Takes in a member, with rows, of a file that succeeded. */
    void add(Conventions.Sheet sheet, List<Field> late) {
        if (slots.isEmpty()) {
            slots = sheet.slots();
            evidence = new Tally(slots.size()).evidence;
        }
        for (int i = 0; i < slots.size(); i++) {
            evidence.get(i).addFile(sheet.evidence().get(i));
        }
        conventions.add(sheet);
        if (!late.isEmpty()) {
            lateFields
                    .computeIfAbsent(sheet.member(), unused -> new HashSet<>())
                    .addAll(late);
            lackedFields = true;
        }
    }

    /** Judges the pass, and starts the next. */
    Verdict finish() {
        List<Column> columns = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Set<String> textColumns = new HashSet<>();
        Set<String> blank = new HashSet<>();
        boolean right = !lackedFields;
        for (int i = 0; i < slots.size(); i++) {
            Column column = slots.get(i).column();
            Evidence seen = evidence.get(i);
            Room room = seen.room();
            if (room != null) {
                column = new Column(column.name(), slots.get(i).widened(room).orElseThrow(), column.nullable());
            } else if (slots.get(i).typing() == Slot.Typing.GUESSED) {
                column = new Column(column.name(), seen.type());
                forms.put(column.name(), Form.of(column.type()));
                right &= seen.isStagedRight();
                if (seen.form() == Form.UNKNOWN) {
                    blank.add(column.name());
                }
                if (seen.hasMisplacedTime() && column.type().equals(ColumnType.TIMESTAMP)) {
                    timestamps.add(column.name());
                }
            }
            if (column.type().kind() == ColumnType.Kind.STRING) {
                textColumns.add(column.name());
            }
            columns.add(column);
            seen.warning(column).ifPresent(warnings::add);
        }
        right &= conventions.settle(textColumns);
        warnings.addAll(conventions.borrowings());
        Verdict verdict = right
                ? new Verdict.Ready(columns, warnings, conventions.remembered(), conventions.choices(), blank)
                : new Verdict.ReadAgain();
        conventions.startPass();
        slots = List.of();
        evidence = List.of();
        lackedFields = false;
        return verdict;
    }
}
