package io.lakeferry.read.value;

import io.lakeferry.read.StagedCsv;
import io.lakeferry.read.format.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column whose type comes from its values. Each is staged in the form believed right, and the evidence records under
 * which types that would be wrong.
 */
final class GuessedCells extends CellReader {
    GuessedCells(String file, Slot slot, Belief belief, Evidence evidence, Spellings spellings) {
        super(file, slot, belief, evidence, spellings);
        evidence.freeText |= belief.freeText();
    }

    @Override
    @Nullable
    String read(Row row, Row.Kind kind, int from, int to, StagedCsv out) {
        if (evidence.freeText) {
            stageText(row, from, to, out);
        } else if (from == to) {
            readEmpty(row, from, out);
        } else if (isKnownWord(row.chars(), from, to)) {
            evidence.texts++;
            stageText(row, from, to, out);
        } else if (!readTyped(row, kind, from, to, out)) {
            evidence.texts++;
            evidence.addWord(sighting(row));
            stageText(row, from, to, out);
        }
        return null;
    }

    /** Empty text is NULL in any column but one of text. */
    private void readEmpty(Row row, int at, StagedCsv out) {
        if (isText() || belief.form() == Form.UNKNOWN) {
            keepAsText(row, at, at, out);
        } else {
            evidence.wrongAsText = true;
        }
    }

    private boolean isKnownWord(char[] chars, int from, int to) {
        List<Sighting> words = evidence.words;
        int length = Math.min(to - from, SIGHTED_CHARS);
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i).value();
            if (word.length() == length && Spellings.startsWith(chars, from, word)) {
                return true;
            }
        }
        return false;
    }

    private boolean readTyped(Row row, Row.Kind kind, int from, int to, StagedCsv out) {
        if (kind == Row.Kind.STRING) {
            return readTime(row, from, to, out);
        }
        // Only a user's pattern, such as yyyyMMdd, can match what is also a number.
        if (time.hasPatterns() || evidence.times > 0) {
            return readTime(row, from, to, out)
                    || readNumber(row, kind, from, to, out)
                    || readBoolean(row, from, to, out);
        }
        return readNumber(row, kind, from, to, out) || readBoolean(row, from, to, out) || readTime(row, from, to, out);
    }

    private boolean readNumber(Row row, Row.Kind kind, int from, int to, StagedCsv out) {
        if (!parseNumber(row, kind, from, to) || number.code) {
            return false;
        }
        if (evidence.numbers == 0) {
            evidence.firstNumber = sighting(row);
        }
        if (number.doubtful && evidence.doubtful++ == 0) {
            evidence.firstDoubtful = sighting(row);
        }
        countNumber(row);
        evidence.wholeDigits = Math.max(evidence.wholeDigits, number.wholeDigits);
        evidence.scale = Math.max(evidence.scale, number.scale);
        evidence.hasFraction |= number.scale > 0 && !number.ambiguous;
        evidence.beyondLong |= number.wholeDigits > 18 && !number.fitsBits(Long.SIZE);
        if (rewrites(number.plain, row, from, to, out)) {
            number.write(out, number.scale);
        }
        return true;
    }

    private boolean readBoolean(Row row, int from, int to, StagedCsv out) {
        Truth truth = Truth.parse(row.chars(), from, to);
        if (truth == null || !truth.isWord()) {
            return false;
        }
        if (evidence.booleans++ == 0) {
            evidence.firstBoolean = sighting(row);
        }
        evidence.truths |= truth.bit();
        if (rewrites(truth.isPlain(row.chars(), from), row, from, to, out)) {
            out.ascii(truth.staged());
        }
        return true;
    }

    private boolean readTime(Row row, int from, int to, StagedCsv out) {
        if (!parseTime(row, from, to) || !time.fitsMicroseconds()) {
            return false;
        }
        if (evidence.times == 0) {
            evidence.firstTime = sighting(row);
        }
        countTime(row);
        evidence.hasTime |= time.hasTime;
        if (!time.hasTime && belief.form() != Form.INSTANTS) {
            evidence.wrongAsInstants |= !time.isUtc();
        } else if (moveToUtc(row) == null) {
            evidence.wrongAsValues |= time.hasTime;
        } else {
            evidence.misplacedTime = true;
            keepAsText(row, from, to, out);
            return true;
        }
        if (rewrites(time.plain, row, from, to, out)) {
            time.write(out, time.hasTime);
        }
        return true;
    }

    /** Stages a typed value as the file spells it, unless the caller is to write its plain form instead. */
    private boolean rewrites(boolean plain, Row row, int from, int to, StagedCsv out) {
        if (plain && textEnd(row, to) - textStart(row, from) == to - from) {
            out.ascii(row.chars(), from, to);
            return false;
        } else if (isText()) {
            keepAsText(row, from, to, out);
            return false;
        }
        evidence.wrongAsText = true;
        return true;
    }

    private void keepAsText(Row row, int from, int to, StagedCsv out) {
        evidence.wrongAsValues = true;
        evidence.wrongAsInstants = true;
        stageText(row, from, to, out);
    }

    private boolean isText() {
        return belief.form() == Form.TEXT || evidence.texts > 0;
    }
}
