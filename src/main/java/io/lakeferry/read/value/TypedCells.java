package io.lakeferry.read.value;

import io.lakeferry.read.StagedCsv;
import io.lakeferry.read.format.Row;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Widening;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A column whose type is given. A value fits it exactly, or is bad. */
final class TypedCells extends CellReader {
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[+-]?inf(inity)?");
    private static final String NULL_ADVICE = " If it means that there is no value, add it to nullIf.";

    private final Slot slot;
    private final Claims claims;
    private final String name;
    private final ColumnType type;
    private final boolean declared;

    TypedCells(String file, Slot slot, Belief belief, Evidence evidence, Spellings spellings, Claims claims) {
        super(file, slot, belief, evidence, spellings);
        this.slot = slot;
        this.claims = claims;
        name = slot.column().name();
        type = slot.column().type();
        declared = slot.typing() == Slot.Typing.DECLARED;
    }

    @Override
    @Nullable
    String read(Row row, Row.Kind kind, int from, int to, StagedCsv out) {
        if (from == to && type.kind() != ColumnType.Kind.STRING) {
            return missing();
        }
        return switch (type.kind()) {
            case STRING -> readText(row, from, to, out);
            case BOOLEAN -> readBoolean(row, from, to, out);
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> readNumber(row, kind, from, to, out);
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> readTime(row, from, to, out);
            case OTHER -> throw new IllegalStateException("A column of type " + type + " was not refused.");
        };
    }

    private @Nullable String readText(Row row, int from, int to, StagedCsv out) {
        int start = textStart(row, from);
        int length = textEnd(row, to) - start;
        if (type.size() > 0
                && length > type.size()
                && Character.codePointCount(row.chars(), start, length) > type.size()) {
            return "is longer than " + type + " allows. Widen the column"
                    + (to - from < length ? ", or set trim=true." : ".");
        }
        stageText(row, from, to, out);
        return null;
    }

    private @Nullable String readBoolean(Row row, int from, int to, StagedCsv out) {
        Truth truth = Truth.parse(row.chars(), from, to);
        if (truth == null) {
            return "is not true or false." + NULL_ADVICE;
        }
        out.ascii(truth.staged());
        return null;
    }

    private @Nullable String readNumber(Row row, Row.Kind kind, int from, int to, StagedCsv out) {
        boolean binary = type.kind() == ColumnType.Kind.FLOAT || type.kind() == ColumnType.Kind.DOUBLE;
        if (!parseNumber(row, kind, from, to)) {
            return readNonNumber(new String(row.chars(), from, to - from), binary, out);
        }
        if (!declared && (number.code || (number.plus && number.scale == 0 && !binary && type.scale() == 0))) {
            return "would lose its leading zeros or symbols as " + type + ". If it is only a number, say so with types="
                    + name + ":" + type.name().toLowerCase(Locale.ROOT) + ".";
        }
        countNumber(row);
        String misfit = misfit(type);
        if (misfit == null) {
            number.write(out, binary ? number.scale : type.scale());
        } else if (number.ambiguous && !belief.decimalMark().certain() && !evidence.decimalMark.proven.isClear()) {
            evidence.decimalMark.misfit = true;
            return null;
        }
        return misfit == null ? null : widenForNumber(misfit, binary, out);
    }

    private @Nullable String widenForNumber(String misfit, boolean binary, StagedCsv out) {
        if (!declared && number.doubtful && number.scale == 0) {
            // A whole number such as 12E30 is more often a code.
            return misfit;
        }
        int mostPlaces = ColumnType.MAX_DIGITS - Math.max(number.wholeDigits, Widening.wholeDigits(type));
        int places = number.fitsScale(type.scale()) ? 0 : Math.max(0, Math.min(number.scale, mostPlaces));
        Room room = new Room(number.wholeDigits, places, !number.fitsBits(Long.SIZE));
        ColumnType wider = slot.widened(room).filter(to -> misfit(to) == null).orElse(null);
        String problem = claim(room, wider, misfit);
        if (wider != null && problem == null) {
            number.write(out, binary ? number.scale : wider.scale());
        }
        return problem;
    }

    /** Null if the column widens, and else the misfit with any advice that would make it. */
    private @Nullable String claim(Room room, @Nullable ColumnType wider, String misfit) {
        if (wider == null) {
            return misfit;
        } else if (!Objects.requireNonNull(slot.growth()).allowed()) {
            return misfit + " With schemaChange=evolve, Lakeferry widens it to " + wider + ".";
        }
        claims.add(evidence, room);
        return null;
    }

    private @Nullable String readNonNumber(String text, boolean binary, StagedCsv out) {
        if (!binary || !NOT_FINITE.matcher(text).matches()) {
            return "is not a number, which " + type + " needs." + NULL_ADVICE
                    + (StringUtils.containsAny(text, ".,") ? " Also check decimalSeparator." : "");
        }
        out.ascii(text.equalsIgnoreCase("nan") ? "NaN" : text.startsWith("-") ? "-Infinity" : "Infinity");
        return null;
    }

    private @Nullable String misfit(ColumnType target) {
        boolean fits = switch (target.kind()) {
            case TINYINT -> number.fitsBits(Byte.SIZE);
            case SMALLINT -> number.fitsBits(Short.SIZE);
            case INT -> number.fitsBits(Integer.SIZE);
            case BIGINT -> number.fitsBits(Long.SIZE);
            case DECIMAL -> number.wholeDigits <= target.size() - target.scale();
            default -> true;
        };
        if (!fits) {
            return "is too large for " + target + ". Widen the column.";
        }
        boolean exact = switch (target.kind()) {
            case FLOAT -> number.fitsBinary(true);
            case DOUBLE -> number.fitsBinary(false);
            default -> number.fitsScale(target.scale());
        };
        return exact
                ? null
                : "would be rounded as " + target
                        + ". Give the column more digits: by ALTER TABLE, or for a new table with types.";
    }

    private @Nullable String readDay(StagedCsv out) {
        if (time.isWholeDay()) {
            time.write(out, false);
            return null;
        }
        String problem = claim(
                Room.NEXT_TYPE,
                slot.widened(Room.NEXT_TYPE)
                        .filter(wider -> !time.hasOffset && time.fitsMicroseconds())
                        .orElse(null),
                "has a time of day, which DATE would lose. Make the column a TIMESTAMP.");
        if (problem == null) {
            time.write(out, true);
        }
        return problem;
    }

    private @Nullable String readTime(Row row, int from, int to, StagedCsv out) {
        boolean dateOnly = type.kind() == ColumnType.Kind.DATE;
        // A pattern for the file's own dates says nothing about those in its name.
        boolean mayBeCompact = slot.field().added() || !time.hasPatterns();
        if (!parseTime(row, from, to) && !(mayBeCompact && time.parseCompact(row.chars(), from, to))) {
            return (dateOnly
                            ? "is not a date: no such day, or an unknown spelling. Check dateFormat."
                            : "is not a timestamp in a known spelling. Check timestampFormat.")
                    + NULL_ADVICE;
        }
        countTime(row);
        if (dateOnly) {
            return readDay(out);
        }
        if (!time.fitsMicroseconds()) {
            return "is finer than the microseconds that " + type + " holds. Make the column text.";
        }
        String problem = type.kind() == ColumnType.Kind.TIMESTAMP
                ? moveToUtc(row)
                : time.hasOffset ? "has an offset, which " + type + " would lose. Make the column a TIMESTAMP." : null;
        if (problem == null) {
            stageTime(row, from, to, out);
        }
        return problem;
    }
}
