package io.lakeferry.read.value;

import io.lakeferry.read.StagedCsv;
import io.lakeferry.read.format.Row;
import org.jspecify.annotations.Nullable;

/** Checks and stages one column's cells, on one thread, and gathers the evidence that they give. */
public abstract sealed class CellReader permits TypedCells, GuessedCells {
    /** No typed value is longer, so this much tells words apart. */
    static final int SIGHTED_CHARS = 100;

    final Spellings spellings;
    final NumberText number;
    final TimeText time;
    final Evidence evidence;
    final Belief belief;
    private final String file;
    private final int cell;
    private final boolean nullable;
    private final @Nullable String requiredBy;

    CellReader(String file, Slot slot, Belief belief, Evidence evidence, Spellings spellings) {
        this.file = file;
        this.cell = slot.field().position();
        this.nullable = slot.column().nullable();
        this.requiredBy = slot.requiredBy();
        this.belief = belief;
        this.evidence = evidence;
        this.spellings = spellings;
        this.number = spellings.number;
        this.time = spellings.time;
    }

    public static CellReader of(
            String file, Slot slot, Belief belief, Evidence evidence, Spellings spellings, Claims claims) {
        return slot.typing() == Slot.Typing.GUESSED
                ? new GuessedCells(file, slot, belief, evidence, spellings)
                : new TypedCells(file, slot, belief, evidence, spellings, claims);
    }

    /** Stages the column's cell, or says what is wrong with it: the rest of a sentence about the value, and advice. */
    public final @Nullable String read(Row row, StagedCsv out) {
        Row.Kind kind = row.kind(cell);
        if (kind == Row.Kind.NULL) {
            return missing();
        }
        int from = row.trimmedStart(cell);
        int to = row.trimmedEnd(cell, from);
        if (spellings.meansNull(row.chars(), from, to) || (from == to && emptyIsNull(kind))) {
            return missing();
        }
        if (kind != Row.Kind.ERROR) {
            return read(row, kind, from, to, out);
        }
        return from < to && row.chars()[from] == '='
                ? "is a formula whose result was never stored. Open the workbook in Excel or LibreOffice, and save it."
                : "is an error, not a value. Mend it, or add it to nullIf.";
    }

    /** The value without the spaces around it is the row's characters [from, to). */
    abstract @Nullable String read(Row row, Row.Kind kind, int from, int to, StagedCsv out);

    private boolean emptyIsNull(Row.Kind kind) {
        return requiredBy != null || (spellings.trim && kind == Row.Kind.PLAIN);
    }

    final @Nullable String missing() {
        if (requiredBy != null) {
            return "is no value, and " + requiredBy + " needs one in every row. Fill it in.";
        }
        return nullable ? null : "is no value, and the column is NOT NULL. Fill it in.";
    }

    final int textStart(Row row, int from) {
        return spellings.trim ? from : row.start(cell);
    }

    final int textEnd(Row row, int to) {
        return spellings.trim ? to : row.end(cell);
    }

    final void stageText(Row row, int from, int to, StagedCsv out) {
        out.text(row.chars(), textStart(row, from), textEnd(row, to));
    }

    final boolean parseNumber(Row row, Row.Kind kind, int from, int to) {
        return number.parse(
                row.chars(), from, to, kind == Row.Kind.NUMBER, assumed(evidence.decimalMark, belief.decimalMark()));
    }

    final boolean parseTime(Row row, int from, int to) {
        return time.parse(row.chars(), from, to, assumed(evidence.dayOrder, belief.dayOrder()));
    }

    final void countNumber(Row row) {
        evidence.numbers++;
        evidence.sum += number.roughly();
        note(row, evidence.decimalMark, belief.decimalMark(), number.proves, number.ambiguous);
    }

    final void countTime(Row row) {
        evidence.times++;
        note(row, evidence.dayOrder, belief.dayOrder(), time.proves, time.ambiguous);
    }

    final @Nullable String moveToUtc(Row row) {
        String problem = time.toUtc();
        if (time.repeatedHour && evidence.repeatedHour == null) {
            evidence.repeatedHour = sighting(row);
        }
        return problem;
    }

    final void stageTime(Row row, int from, int to, StagedCsv out) {
        if (time.plain) {
            out.ascii(row.chars(), from, to);
        } else {
            time.write(out, time.hasTime);
        }
    }

    final Sighting sighting(Row row) {
        int from = row.trimmedStart(cell);
        return new Sighting(
                file,
                row.line(),
                new String(row.chars(), from, Math.min(row.trimmedEnd(cell, from) - from, SIGHTED_CHARS)));
    }

    private void note(Row row, Clues clues, Belief.Assumption assumption, Answer proves, boolean ambiguous) {
        if (ambiguous) {
            clues.assumed = clues.assumed.and(assumed(clues, assumption));
            if (clues.ambiguous == null) {
                clues.ambiguous = sighting(row);
            }
        } else if (proves != Answer.NONE && clues.proven != proves && clues.proven != Answer.BOTH) {
            clues.prove(proves, sighting(row));
        }
    }

    private static Answer assumed(Clues clues, Belief.Assumption assumption) {
        return clues.proven.orElse(assumption.answer());
    }
}
