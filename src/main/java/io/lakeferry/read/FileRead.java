package io.lakeferry.read;

import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Format;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.value.Conventions;
import io.lakeferry.read.value.Slot;
import io.lakeferry.read.value.ValueRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one file's members. The batch learns nothing from them until the whole file has succeeded. */
final class FileRead implements Format.Members {
    /** What all files of a batch share. */
    record Context(
            Knowledge knowledge,
            Destination destination,
            AddedColumns added,
            Function<List<Field>, Binding> bindings,
            ValueRules rules,
            RejectLimit limit,
            @Nullable Integer skipFooter) {}

    private record Member(Conventions.Sheet sheet, List<Field> lateFields) {}

    private final Context context;
    private final String name;
    private final Row added;
    private final int ordinal;
    private final @Nullable RowsDigest alreadyLoaded;
    private final RowSink rowSink;
    private final RowSink rejectSink;
    private final Emptiness emptiness = new Emptiness();
    private final RowHash hash = new RowHash();
    private final List<Member> members = new ArrayList<>();
    private final Set<FileResult.Mapping> mapping = new LinkedHashSet<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> badRows = new ArrayList<>();
    private @Nullable Map<String, String> choices;
    private long rows;
    private long rejected;
    private boolean otherColumns;
    private boolean hasRows;

    /** The number of the latest row within its member, and what the members before that one count for. */
    private long lastNumber;

    private long numbersBefore;

    FileRead(
            Context context,
            String name,
            int ordinal,
            @Nullable RowsDigest alreadyLoaded,
            RowSink rowSink,
            RowSink rejectSink) {
        this.context = context;
        this.name = name;
        this.added = context.added().valuesFor(name);
        this.ordinal = ordinal;
        this.alreadyLoaded = alreadyLoaded;
        this.rowSink = rowSink;
        this.rejectSink = rejectSink;
    }

    @Override
    public void accept(Records records) throws IOException {
        if (otherColumns) {
            return;
        }
        String prefix = records.name().equals(name) ? "" : records.name() + ": ";
        Peeked data = Peeked.of(records, context.skipFooter());
        Block first = data.next();
        Binding binding = context.bindings().apply(context.knowledge().fields(records));
        List<Slot> slots = data.hasRows() ? inStagedOrder(records, binding) : List.of();
        if (otherColumns) {
            return;
        }
        records.notes().forEach(note -> notes.add(prefix + note));
        if (choices == null) {
            choices = new LinkedHashMap<>(records.choices());
        }
        choices.entrySet().retainAll(records.choices().entrySet());
        hasRows |= data.hasRows();
        if (!data.hasRows()) {
            emptiness.see(records, binding);
            if (!prefix.isEmpty()) {
                notes.add(prefix + "No rows.");
            }
        }
        if (first == null) {
            return;
        }
        hash.heading(records.heading());
        numbersBefore += lastNumber;
        lastNumber = 0;
        RowChecker.Plan plan = new RowChecker.Plan(
                records,
                binding.fields(),
                slots,
                added,
                context.rules(),
                Integer.toString(ordinal),
                context.destination().numbered() ? numbersBefore : RowChecker.UNNUMBERED,
                prefix,
                context.limit().allowsAny());
        MemberRead member = new MemberRead(this, context.knowledge(), plan, context.skipFooter(), data);
        member.read(first, context.knowledge().slots().isEmpty() && members.isEmpty());
        member.notes().forEach(note -> notes.add(prefix + note));
        takeIn(member, records, binding, prefix);
    }

    private void takeIn(MemberRead member, Records records, Binding binding, String prefix) {
        Tally tally = member.tally();
        rows += tally.rows;
        rejected += tally.rejected;
        badRows.addAll(tally.badRows);
        if (tally.rows > 0) {
            if (binding.gap() != null && tally.lateCells.isEmpty()) {
                throw new BadFile(records.name() + ": " + binding.gap());
            } else if ((members.size() + 1L) * binding.slots().size() > Limits.MEMBER_COLUMNS) {
                throw new BadFile(name + ": its tables have more than " + Limits.MEMBER_COLUMNS
                        + " columns together, which is the limit. Unpack it, or split it.");
            }
            binding.notes().forEach(note -> notes.add(prefix + note));
            binding.slots()
                    .forEach(slot -> mapping.add(new FileResult.Mapping(
                            slot.field().text(), slot.column().name())));
            members.add(new Member(
                    member.sheet(),
                    tally.lateCells.stream().mapToObj(records::lateField).toList()));
        }
    }

    @Override
    public void note(String note) {
        notes.add(note);
    }

    /** Empty for a file that belongs in another batch. */
    Optional<FileResult> finish() {
        if (otherColumns) {
            return Optional.empty();
        }
        if (!hasRows && context.destination().emptyCounts()) {
            emptiness.requireMeant(name);
        }
        if (isPassingOver()) {
            throw new BadFile(
                    name
                            + ": the file has fewer rows than were loaded from it before. Set onResend to say what a changed file means.");
        }
        if (context.limit().isExceeded(rejected, rows + rejected) || (rejected > 0 && rows == 0)) {
            throw tooManyBad(badRows, rows == 0 && !context.limit().isSurelyExceeded(rejected));
        }
        context.knowledge()
                .requireRoom(name, members.stream().map(Member::sheet).toList());
        members.forEach(member -> context.knowledge().add(member.sheet(), member.lateFields()));
        return Optional.of(new FileResult(
                rows,
                rejected,
                new RowsDigest(
                        hash.records(), hash.digest().hash() + context.added().digest(name)),
                List.copyOf(mapping),
                List.copyOf(notes),
                choices == null ? Map.of() : Collections.unmodifiableMap(choices)));
    }

    private List<Slot> inStagedOrder(Records records, Binding binding) {
        String refusal = records.namesCellsInRows() ? binding.problem() : binding.refusal();
        if (refusal != null && mayFitLater(binding)) {
            otherColumns = true;
            return List.of();
        } else if (refusal != null) {
            throw new BadFile(records.name() + ": " + refusal);
        }
        Map<String, Slot> own = new LinkedHashMap<>();
        binding.slots()
                .forEach(slot ->
                        own.put(slot.column().name(), context.knowledge().refined(slot)));
        List<Slot> order = members.isEmpty()
                ? context.knowledge().slots()
                : members.get(0).sheet().slots();
        List<Slot> slots = order.stream()
                .filter(slot -> readsAlike(slot, own.get(slot.column().name())))
                .map(slot -> own.get(slot.column().name()))
                .filter(Objects::nonNull)
                .toList();
        if (order.isEmpty()) {
            return List.copyOf(own.values());
        } else if (slots.size() == order.size() && slots.size() == own.size()) {
            return slots;
        } else if (rows + rejected > 0) {
            throw new BadFile(records.name() + ": its columns, " + Shown.some(List.copyOf(own.keySet()))
                    + ", differ from those before it in " + name
                    + ". Send tables with other columns as files of their own, or pick files with entries.");
        }
        otherColumns = true;
        return slots;
    }

    /** Whether an earlier file, of this batch or put off by it, may yet add the columns that this one brings. */
    private boolean mayFitLater(Binding binding) {
        return binding.problem() == null
                && !binding.unknown().isEmpty()
                && rows + rejected == 0
                && !context.knowledge().slots().isEmpty();
    }

    /** A file that brings its own types shares a new table's first batch only with files of the same types. */
    private static boolean readsAlike(Slot first, @Nullable Slot later) {
        return later != null
                && first.column().type().equals(later.column().type())
                && (first.typing() == Slot.Typing.GUESSED) == (later.typing() == Slot.Typing.GUESSED);
    }

    String name() {
        return name;
    }

    /** Whether the next record was loaded before. */
    boolean isPassingOver() {
        return alreadyLoaded != null && hash.records() < alreadyLoaded.records();
    }

    /** Adds the record to the digest, and says whether it is new. */
    boolean count(Records records, Row row) {
        boolean old = isPassingOver();
        lastNumber = row.number();
        hash.add(RowHash.of(row));
        if (old
                && !isPassingOver()
                && !hash.digest().equals(Objects.requireNonNull(alreadyLoaded).ofContent())) {
            throw BadFile.at(
                    records.name(),
                    row.line(),
                    "the last record that was loaded has itself grown, to " + Shown.value(row.sourceText())
                            + ". The table holds it as it was cut off. Delete this file's rows there, and run reset with --file to load it again.");
        }
        return !old;
    }

    /** Adds the hashes of new records to the digest. */
    void count(LongStream hashes) {
        hashes.forEachOrdered(hash::add);
    }

    void write(Tally tally) {
        tally.staged.drainTo(rowSink);
        tally.rejects.drainTo(rejectSink);
    }

    /** Fails once the member at hand has taken the file past its limit. */
    void failIfHopeless(Tally tally) {
        if (context.limit().isSurelyExceeded(rejected + tally.rejected)) {
            throw tooManyBad(
                    Stream.concat(badRows.stream(), tally.badRows.stream()).toList(), false);
        }
    }

    private BadFile tooManyBad(List<String> described, boolean all) {
        String verdict = !context.limit().allowsAny()
                ? " To load the good rows and keep the bad ones aside, set maxRejects."
                : all
                        ? " Every row of the file is bad."
                        : " The file has more bad rows than maxRejects="
                                + context.limit().text() + " allows.";
        return new BadFile(
                described.get(0) + verdict, described.subList(0, Math.min(described.size(), Tally.DESCRIBED)));
    }
}
