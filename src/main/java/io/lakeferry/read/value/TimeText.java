package io.lakeferry.read.value;

import io.lakeferry.read.StagedCsv;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one date or timestamp after another, in everyday spellings or the user's patterns. */
final class TimeText {
    private static final int SHORTEST = "1/2/2026".length();
    private static final int LONGEST = 80;
    private static final int NANO_DIGITS = 9;

    boolean hasTime;
    boolean hasOffset;

    /** Whether the source can be staged as it is, where its zone is UTC. */
    boolean plain;

    /** Whether day and month were read as assumed. */
    boolean ambiguous;

    Answer proves = Answer.NONE;

    /** Whether the last {@link #toUtc} met the hour that clocks repeat. */
    boolean repeatedHour;

    private final DateText date = new DateText();
    private final List<TimePattern> patterns;
    private final boolean patternsOnly;
    private final Answer dateOrder;
    private final Answer timestampOrder;
    private final ZoneId zone;
    private final boolean utc;
    private int hour;
    private int minute;
    private int second;
    private int nano;
    private int offsetSeconds;

    TimeText(ValueRules rules) {
        TimePattern dates = rules.dateFormat();
        TimePattern timestamps = rules.timestampFormat();
        patterns = Stream.of(timestamps, dates).filter(Objects::nonNull).toList();
        patternsOnly = patterns.stream().anyMatch(TimePattern::isYearDayMonth);
        Answer ofDates = dates == null ? Answer.NONE : dates.dayOrder();
        Answer ofTimestamps = timestamps == null ? Answer.NONE : timestamps.dayOrder();
        dateOrder = ofDates.orElse(ofTimestamps);
        timestampOrder = ofTimestamps.orElse(ofDates);
        zone = rules.zone();
        utc = zone.equals(ZoneOffset.UTC);
    }

    boolean hasPatterns() {
        return !patterns.isEmpty();
    }

    boolean isUtc() {
        return utc;
    }

    boolean parse(char[] chars, int from, int to, Answer assumed) {
        if (to - from > LONGEST) {
            return false;
        }
        reset();
        if (!patternsOnly
                && to - from >= SHORTEST
                && date.parse(chars, from, to)
                && parseTime()
                && settleOrder(assumed)) {
            return true;
        }
        return hasPatterns() && parseByPattern(new String(chars, from, to - from));
    }

    /** Reads yyyyMMdd, which is a date only where a column is known to hold dates. */
    boolean parseCompact(char[] chars, int from, int to) {
        if (to - from != 8) {
            return false;
        }
        char[] iso = new StringBuilder()
                .append(chars, from, 8)
                .insert(6, '-')
                .insert(4, '-')
                .toString()
                .toCharArray();
        boolean parsed = parse(iso, 0, iso.length, Answer.NONE) && date.iso;
        plain = false;
        return parsed;
    }

    private void reset() {
        hasTime = false;
        hasOffset = false;
        plain = false;
        ambiguous = false;
        repeatedHour = false;
        proves = Answer.NONE;
        hour = 0;
        minute = 0;
        second = 0;
        nano = 0;
        offsetSeconds = 0;
    }

    private boolean settleOrder(Answer assumed) {
        if (date.orderOpen) {
            Answer order = hasTime ? timestampOrder : dateOrder;
            if (order == Answer.NONE) {
                proves = date.day > 12 ? Answer.DAY_FIRST : date.month > 12 ? Answer.MONTH_FIRST : Answer.NONE;
                ambiguous = proves == Answer.NONE && date.day != date.month;
                order = proves.orElse(assumed);
            }
            if (order == Answer.MONTH_FIRST) {
                date.swapDayAndMonth();
            }
        }
        return date.exists();
    }

    private boolean parseTime() {
        plain = date.iso;
        if (date.atEnd()) {
            return true;
        }
        hasTime = true;
        plain &= !date.skip(',');
        if (!date.skip(' ') && !date.skip('T')) {
            return false;
        }
        hour = date.number(2);
        plain &= date.digits == 2;
        if (date.digits == 0 || !date.skip(':')) {
            return false;
        }
        minute = date.number(2);
        if (date.digits != 2 || !parseSeconds()) {
            return false;
        }
        return (date.atEnd() || parseSuffix()) && hour < 24 && minute < 60 && second < 60;
    }

    private boolean parseSeconds() {
        if (!date.skip(':')) {
            plain = false;
            return true;
        }
        second = date.number(2);
        if (date.digits != 2) {
            return false;
        }
        plain &= date.peek() != ',';
        if (date.skip('.') || date.skip(',')) {
            nano = date.number(NANO_DIGITS);
            plain &= date.digits <= 6;
            for (int i = date.digits; i < NANO_DIGITS; i++) {
                nano *= 10;
            }
            return date.digits > 0;
        }
        return true;
    }

    private boolean parseSuffix() {
        plain = false;
        skipSpace();
        boolean morning = date.skip("AM");
        if (morning || date.skip("PM")) {
            if (hour < 1 || hour > 12) {
                return false;
            }
            hour = hour % 12 + (morning ? 0 : 12);
            skipSpace();
        }
        hasOffset = date.skip("Z") || date.skip("UTC") || date.skip("GMT");
        return date.atEnd() || parseOffset();
    }

    private boolean skipSpace() {
        return date.skip(' ') || date.skip('\u202F') || date.skip('\u00A0');
    }

    private boolean parseOffset() {
        boolean behind = date.skip('-');
        if (!behind && !date.skip('+')) {
            return false;
        }
        int hours = date.number(2);
        int minutes = 0;
        if (date.digits == 2 && !date.atEnd()) {
            date.skip(':');
            minutes = date.number(2);
        }
        hasOffset = true;
        offsetSeconds = (hours * 60 + minutes) * (behind ? -60 : 60);
        return date.digits == 2 && date.atEnd() && minutes < 60 && hours * 60 + minutes <= 18 * 60;
    }

    private boolean parseByPattern(String text) {
        reset();
        for (TimePattern pattern : patterns) {
            TemporalAccessor parsed = pattern.parse(text);
            LocalDate day = parsed == null ? null : parsed.query(TemporalQueries.localDate());
            if (parsed != null && day != null && isStorable(day.getYear())) {
                LocalTime time = parsed.query(TemporalQueries.localTime());
                hasTime = time != null;
                set(time == null ? day.atStartOfDay() : day.atTime(time));
                hasOffset = hasTime && parsed.query(TemporalQueries.zone()) != null;
                offsetSeconds =
                        hasOffset ? ZonedDateTime.from(parsed).getOffset().getTotalSeconds() : 0;
                return true;
            }
        }
        return false;
    }

    boolean fitsMicroseconds() {
        return nano % 1000 == 0;
    }

    /** Whether nothing is lost if only the date is kept. */
    boolean isWholeDay() {
        return (hour | minute | second | nano) == 0 && (!hasOffset || (utc && offsetSeconds == 0));
    }

    /** Moves the value to UTC, or says why it has no place there. */
    @Nullable
    String toUtc() {
        if (hasOffset ? offsetSeconds == 0 : utc) {
            return null;
        }
        LocalDateTime local = LocalDateTime.of(date.year, date.month, date.day, hour, minute, second, nano);
        if (!hasOffset) {
            List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
            if (offsets.isEmpty() && hasTime) {
                return "does not exist in " + zone
                        + ", whose clocks skipped that time. Check timezone; a fixed offset such as -08:00 skips none.";
            }
            repeatedHour = offsets.size() > 1 && hasTime;
            // A day whose midnight was skipped starts at the change, which is midnight by the earlier offset.
            offsetSeconds = (offsets.isEmpty() ? zone.getRules().getOffset(local) : offsets.get(0)).getTotalSeconds();
        }
        LocalDateTime moved = local.minusSeconds(offsetSeconds);
        if (!isStorable(moved.getYear())) {
            return "is outside the years 1 to 9999 in UTC. Add it to nullIf if it stands for no date.";
        }
        set(moved);
        hasTime = true;
        plain = false;
        return null;
    }

    private static boolean isStorable(int year) {
        return year >= 1 && year <= 9999;
    }

    private void set(LocalDateTime value) {
        date.set(value.toLocalDate());
        hour = value.getHour();
        minute = value.getMinute();
        second = value.getSecond();
        nano = value.getNano();
    }

    void write(StagedCsv out, boolean withTime) {
        out.digits(date.year, 4);
        write(out, '-', date.month);
        write(out, '-', date.day);
        if (withTime) {
            write(out, ' ', hour);
            write(out, ':', minute);
            write(out, ':', second);
            if (nano > 0) {
                out.ascii('.');
                out.digits(nano / 1000, 6);
            }
        }
    }

    private static void write(StagedCsv out, char mark, int value) {
        out.ascii(mark);
        out.digits(value, 2);
    }
}
