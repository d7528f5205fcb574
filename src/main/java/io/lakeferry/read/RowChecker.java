package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.value.Belief;
import io.lakeferry.read.value.CellReader;
import io.lakeferry.read.value.Claims;
import io.lakeferry.read.value.Evidence;
import io.lakeferry.read.value.Slot;
import io.lakeferry.read.value.Spellings;
import io.lakeferry.read.value.ValueRules;
import java.util.List;
import java.util.stream.IntStream;

/** Turns rows into staged records or rejects, on one thread. */
final class RowChecker {
    static final long UNNUMBERED = -1;

    /**
     * What all checkers of one table share.
     *
     * @param fields all of the file's known fields, excluded ones too
     * @param slots in staged order
     * @param added the values of addColumns
     * @param numbersBefore what is added to a row's number to end its record, or {@link #UNNUMBERED}
     * @param prefix what a reject's reason starts with, to name a member of an archive
     */
    record Plan(
            Records records,
            List<Field> fields,
            List<Slot> slots,
            Row added,
            ValueRules rules,
            String ordinal,
            long numbersBefore,
            String prefix,
            boolean keepsRejects) {}

    private final Plan plan;
    private final Records records;
    private final Tally tally;
    private final Claims claims = new Claims();
    private final CellReader[] readers;

    /** Tries a row without leaving evidence, so that a rejected row has no say in a guessed type. */
    private final CellReader[] trial;

    private final Row added = new Row();
    private final boolean[] isAdded;
    private final boolean[] known;
    private final boolean dense;
    private final int firstCell;

    RowChecker(Plan plan, List<Belief> beliefs, Tally tally) {
        this.plan = plan;
        this.records = plan.records();
        this.tally = tally;
        added.become(plan.added());
        isAdded = new boolean[beliefs.size()];
        IntStream.range(0, isAdded.length)
                .forEach(i -> isAdded[i] = plan.slots().get(i).field().added());
        readers = readers(beliefs, tally.evidence);
        boolean guesses = plan.slots().stream().anyMatch(slot -> slot.typing() == Slot.Typing.GUESSED);
        boolean checks = plan.slots().stream().anyMatch(Slot::refusesValues);
        trial = plan.keepsRejects() && guesses && checks
                ? readers(beliefs, new Tally(readers.length).evidence)
                : new CellReader[0];
        firstCell = plan.fields().isEmpty() ? 0 : plan.fields().get(0).position();
        known = new boolean
                [plan.fields().stream().mapToInt(Field::position).max().orElse(-1) + 1];
        plan.fields().forEach(field -> known[field.position()] = true);
        dense = known.length == plan.fields().size();
    }

    private CellReader[] readers(List<Belief> beliefs, List<Evidence> evidence) {
        Spellings own = new Spellings(plan.rules());
        Spellings ofAdded = new Spellings(plan.rules().keepingIso());
        return IntStream.range(0, beliefs.size())
                .mapToObj(i -> CellReader.of(
                        plan.records().name(),
                        plan.slots().get(i),
                        beliefs.get(i),
                        evidence.get(i),
                        isAdded[i] ? ofAdded : own,
                        claims))
                .toArray(CellReader[]::new);
    }

    void check(Row row) {
        String flaw = records.flaw(row);
        if (flaw != null) {
            reject(row, "", flaw);
            return;
        }
        added.line(row.line());
        StagedCsv out = tally.staged;
        int start = out.length();
        boolean good = trial.length == 0 || stage(row, trial, out);
        out.truncate(start);
        if (!good || !stage(row, readers, out)) {
            out.truncate(start);
            return;
        }
        tally.rows++;
        tally.totals.see(row, firstCell);
        for (int cell = dense ? known.length : 0; cell < row.size(); cell++) {
            if ((cell >= known.length || !known[cell])
                    && (records.isGrid() ? row.isFilled(cell) : row.kind(cell) != Row.Kind.NULL)) {
                tally.lateCells.set(cell);
            }
        }
    }

    private boolean stage(Row row, CellReader[] cells, StagedCsv out) {
        out.ascii(plan.ordinal());
        for (int i = 0; i < cells.length; i++) {
            out.ascii(',');
            Row values = isAdded[i] ? added : row;
            String problem = cells[i].read(values, out);
            if (problem != null) {
                claims.endRow(false);
                Slot slot = plan.slots().get(i);
                reject(
                        row,
                        "column " + slot.column().name(),
                        Shown.value(values.text(slot.field().position())) + " " + problem);
                return false;
            }
        }
        claims.endRow(true);
        if (plan.numbersBefore() != UNNUMBERED) {
            out.ascii(',');
            out.ascii(Long.toString(plan.numbersBefore() + row.number()));
        }
        out.ascii('\n');
        return true;
    }

    private void reject(Row row, String column, String problem) {
        tally.rejected++;
        if (tally.badRows.size() < Tally.DESCRIBED) {
            tally.badRows.add(
                    records.name() + ", line " + row.line() + (column.isEmpty() ? "" : ", " + column) + ": " + problem);
        }
        if (plan.keepsRejects()) {
            String reason = plan.prefix() + (column.isEmpty() ? "" : column + ": ") + problem;
            tally.rejects.record(List.of(plan.ordinal(), Long.toString(row.line()), reason, row.sourceText()));
        }
    }
}
