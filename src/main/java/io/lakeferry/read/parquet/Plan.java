package io.lakeferry.read.parquet;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.Binding;
import io.lakeferry.read.Destination;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.Naming;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.parquet.Survey.Trait;
import io.lakeferry.read.value.Slot;
import io.lakeferry.read.value.ValueRules;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.ColumnType.Kind;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Which columns a Parquet file fills, and what each needs on its way. */
final class Plan {
    final List<Passage> passages = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final List<FileResult.Mapping> mapping = new ArrayList<>();

    final List<Slot> added;

    /** The columns in which this file has times finer than a microsecond. */
    final Set<String> finer = new HashSet<>();

    /** The columns that this file has outgrown, as they must become. */
    final Map<String, Column> widened = new HashMap<>();

    private final ParquetFile file;
    private final ValueRules rules;
    private final boolean utc;
    private final boolean dropsRows;
    private final boolean numbered;

    /**
     * Surveys the file. Throws BadFile.
     *
     * @param finerElsewhere the new table's columns in which other files have times finer than a microsecond
     */
    Plan(ParquetFile file, ReadOptions options, Naming naming, Destination destination, Set<String> finerElsewhere) {
        this.file = file;
        rules = options.valueRules();
        utc = rules.zone().equals(ZoneOffset.UTC);
        dropsRows = Objects.requireNonNullElse(options.skipFooter(), 0) > 0;
        numbered = destination.numbered();
        Binding binding = Binding.of(Element.fields(file.columns()), naming, namesOf(destination));
        if (binding.refusal() != null) {
            throw new BadFile(file.name() + ": " + binding.refusal());
        }
        notes.addAll(binding.notes());
        added = binding.slots().stream().filter(slot -> slot.field().added()).toList();
        List<Slot> slots =
                binding.slots().stream().filter(slot -> !slot.field().added()).toList();
        Survey survey = Survey.of(file, slots);
        Map<String, Column> existing =
                destination.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
        for (Slot slot : slots) {
            int position = slot.field().position();
            Column column = existing.getOrDefault(slot.column().name(), slot.column());
            if (survey.has(position, Trait.FINER)) {
                finer.add(column.name());
            }
            if (slot.typing() == Slot.Typing.GUESSED) {
                column = newColumn(
                        column.name(),
                        position,
                        finer.contains(column.name()) || finerElsewhere.contains(column.name()));
            }
            if (!column.type().isKnown() && column.type().name().contains(" more field")) {
                // DESCRIBE cuts a long struct short. COPY casts nothing, so it refuses the file if the types differ.
                ColumnType whole = file.columns().get(position).ownType(finer.contains(column.name()));
                column = new Column(column.name(), whole, column.nullable());
            }
            passages.add(passage(slot, column, survey));
            mapping.add(new FileResult.Mapping(slot.field().text(), column.name()));
        }
        added.forEach(slot -> mapping.add(
                new FileResult.Mapping(slot.field().text(), slot.column().name())));
    }

    /** Matching by name would refuse a column whose values the value rules cannot check. */
    private static Destination namesOf(Destination destination) {
        return destination.with(destination.columns().stream()
                .map(column -> new Column(column.name(), ColumnType.STRING, column.nullable()))
                .toList());
    }

    private Column newColumn(String name, int position, boolean hasFinerTimes) {
        ColumnType type = file.columns().get(position).ownType(hasFinerTimes);
        if (finer.contains(name)) {
            notes.add("Column " + name + " holds its times as text, because some are finer than a microsecond.");
        }
        return new Column(name, !utc && type.kind() == Kind.TIMESTAMP_NTZ ? ColumnType.TIMESTAMP : type);
    }

    private Passage passage(Slot slot, Column column, Survey survey) {
        int position = slot.field().position();
        Element element = file.columns().get(position);
        boolean timesFit = !survey.has(position, Trait.FINER) && !survey.has(position, Trait.FAR);
        Conversion.Way way = new Conversion(timesFit, utc)
                .into(column.type(), element, ParquetFile.column(position))
                .orElse(null);
        boolean hasRules = element.type().kind() != Kind.OTHER;
        if (column.type().kind() == Kind.OTHER && way == null) {
            throw file.refusal(
                    position,
                    "has the type " + element.type()
                            + (timesFit ? "" : " with times finer than a microsecond or outside the years 1 to 9999")
                            + ", which " + column.type() + " cannot hold without loss. Change the type of "
                            + Shown.value(column.name()) + " in the table, if need be to STRING.");
        } else if (!hasRules && column.type().kind() == Kind.STRING) {
            notes.add(ParquetRecords.asTextNote(element));
        }
        boolean changed = hasRules
                && column.type().kind() != Kind.OTHER
                && (!rules.nullIf().isEmpty() || (rules.trim() && element.type().kind() == Kind.STRING));
        return way == null || changed
                ? new Passage(position, column, null, true, slot.requiredBy())
                : new Passage(position, column, way, survey.has(position, Trait.NULLS), slot.requiredBy());
    }

    /** Takes the types that the value rules have widened, from their columns in the order of the passages. */
    void widen(List<Column> checked) {
        for (int i = 0; i < passages.size(); i++) {
            Passage passage = passages.get(i);
            if (passage.way() == null && !passage.column().equals(checked.get(i))) {
                passages.set(i, new Passage(passage.position(), checked.get(i), null, true, passage.requiredBy()));
                widened.put(checked.get(i).name(), checked.get(i));
            }
        }
    }

    List<Column> columns() {
        return passages.stream().map(Passage::column).toList();
    }

    boolean needsValueRules() {
        return dropsRows || passages.stream().anyMatch(Passage::checked);
    }

    boolean leavesFileUntouched() {
        return !dropsRows
                && !numbered
                && added.isEmpty()
                && file.isReadableBySpark()
                && passages.stream().allMatch(Passage::needsNoRewrite);
    }
}
