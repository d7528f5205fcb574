package io.lakeferry.read.value;

import java.text.ParsePosition;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A user's pattern for dates or timestamps. */
public final class TimePattern {
    /** As in POSIX: 69 is 1969, and 68 is 2068. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])(yy|uu)(?![yu])");

    private final DateTimeFormatter formatter;
    private final Answer dayOrder;
    private final boolean yearDayMonth;

    /** Throws IllegalArgumentException for a pattern that would lose part of a value. */
    public TimePattern(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        Matcher shortYear = SHORT_YEAR.matcher(pattern);
        if (shortYear.find()) {
            builder.appendPattern(pattern.substring(0, shortYear.start()))
                    .appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR)
                    .appendPattern(pattern.substring(shortYear.end()));
        } else {
            builder.appendPattern(pattern);
        }
        formatter = builder.parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
        String letters =
                pattern.replaceAll("'[^']*'", "").replaceAll("[^A-Za-z]", "").replace('u', 'y');
        checkRoundTrip(letters);
        dayOrder = letters.matches("d+M{1,2}y.*")
                ? Answer.DAY_FIRST
                : letters.matches("M{1,2}d+y.*") ? Answer.MONTH_FIRST : Answer.NONE;
        yearDayMonth = letters.matches("y+d+M.*");
    }

    private void checkRoundTrip(String letters) {
        ZonedDateTime sample = ZonedDateTime.of(2026, 11, 23, 17, 0, 0, 0, ZoneId.of("UTC"));
        TemporalAccessor back = parse(formatter.format(sample));
        boolean hasTime = StringUtils.containsAny(letters, "HhKkmsSa");
        if (back == null
                || !sample.toLocalDate().equals(back.query(TemporalQueries.localDate()))
                || (hasTime && !sample.toLocalTime().equals(back.query(TemporalQueries.localTime())))) {
            throw new IllegalArgumentException(
                    "write yyyy for the year, MM for the month, dd for the day, HH (or hh with a) for the hour, mm for minutes and ss for seconds");
        }
    }

    @Nullable
    TemporalAccessor parse(String text) {
        // Unlike the formatter's own methods, this reports a mismatch without the cost of an exception.
        ParsePosition position = new ParsePosition(0);
        Object parsed = formatter.toFormat().parseObject(text, position);
        return position.getIndex() == text.length() ? (TemporalAccessor) parsed : null;
    }

    /** The date or time in ISO form, if the text is one. */
    public Optional<String> iso(String text) {
        TemporalAccessor parsed = parse(text);
        if (parsed == null || parsed.query(TemporalQueries.localDate()) == null) {
            return Optional.empty();
        } else if (parsed.query(TemporalQueries.localTime()) == null) {
            return Optional.of(DateTimeFormatter.ISO_LOCAL_DATE.format(parsed));
        }
        return Optional.of(
                parsed.query(TemporalQueries.zone()) == null
                        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(parsed)
                        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(ZonedDateTime.from(parsed)));
    }

    Answer dayOrder() {
        return dayOrder;
    }

    /** Whether it gives ISO's layout another meaning. */
    boolean isYearDayMonth() {
        return yearDayMonth;
    }
}
