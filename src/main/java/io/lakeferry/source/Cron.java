package io.lakeferry.source;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Five fields, as Unix reads them. Quartz numbers the weekdays from 1, and cannot restrict both kinds of day. */
final class Cron implements Schedule {
    private static final Pattern TERM = Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,4}))?");

    private enum Field {
        MINUTE("minute", 0, 59, ""),
        HOUR("hour", 0, 23, ""),
        DAY("day of the month", 1, 31, ""),
        MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
        WEEKDAY("day of the week", 0, 7, "sun mon tue wed thu fri sat");

        private final String title;
        private final int least;
        private final int most;
        private final String names;

        Field(String title, int least, int most, String names) {
            this.title = title;
            this.least = least;
            this.most = most;
            this.names = names;
        }

        BitSet values(String text) {
            BitSet values = new BitSet();
            for (String term : text.split(",", -1)) {
                add(term, values);
            }
            return values;
        }

        private void add(String term, BitSet values) {
            Matcher parts = TERM.matcher(term);
            if (!parts.matches()) {
                throw wrong(term, "is not *, a value, a range such as 1-5, or a step such as */2");
            }
            int from = parts.group(1) == null ? least : value(parts.group(1));
            boolean single = parts.group(1) != null && parts.group(2) == null;
            int to = single ? from : end(parts.group(2), from);
            int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
            if (single && parts.group(3) != null) {
                throw wrong(term, "needs a range before its step, as in " + from + "-" + most + "/" + step);
            } else if (from > to) {
                throw wrong(term, "runs backwards. Write two ranges, with a comma between them");
            } else if (step < 1 || step > most - least + 1) {
                throw wrong(term, "needs a step from 1 to " + (most - least + 1) + ". An interval can have any length");
            }
            for (int value = from; value <= to; value += step) {
                values.set(this == WEEKDAY ? value % 7 : value);
            }
        }

        /** A range that ends on Sunday ends on 7. */
        private int end(@Nullable String word, int from) {
            return word == null || (this == WEEKDAY && from > 0 && value(word) == 0) ? most : value(word);
        }

        private int value(String word) {
            int value = word.matches("\\d{1,4}")
                    ? Integer.parseInt(word)
                    : least + List.of(names.split(" ", -1)).indexOf(word);
            if (value < least || value > most) {
                throw wrong(word, "is not from " + least + " to " + most + (names.isEmpty() ? "" : ", or " + names));
            }
            return value;
        }

        private IllegalArgumentException wrong(String text, String problem) {
            return new IllegalArgumentException("the " + title + " \"" + text + "\" " + problem);
        }
    }

    private final String text;
    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet days;
    private final BitSet months;
    private final BitSet weekdays;
    private final boolean eitherDay;

    /** The text is in lower case. */
    Cron(String text) {
        String[] fields = text.split("\\s+", -1);
        if (fields.length != 5) {
            throw new IllegalArgumentException("cron has five fields (minute, hour, day of the month, month, day of"
                    + " the week), and this has " + fields.length
                    + (fields.length < 5
                            ? ""
                            : ". From a Quartz expression, drop the seconds and the year, write * for ?, and name"
                                    + " the days of the week"));
        }
        this.text = String.join(" ", fields);
        minutes = Field.MINUTE.values(fields[0]);
        hours = Field.HOUR.values(fields[1]);
        days = Field.DAY.values(fields[2]);
        months = Field.MONTH.values(fields[3]);
        weekdays = Field.WEEKDAY.values(fields[4]);
        eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
        // A date that exists falls on each day of the week in some year.
        if (!eitherDay && months.stream().allMatch(month -> Month.of(month).maxLength() < days.nextSetBit(0))) {
            throw new IllegalArgumentException("it would never run, since none of its months has such a day");
        }
    }

    @Override
    public Instant after(Instant time, ZoneId zone) {
        LocalDateTime wall = LocalDateTime.ofInstant(time, zone);
        LocalDateTime match = following(wall);
        while (!firstReached(match, zone).isAfter(time)) {
            match = following(match);
        }
        Instant first = firstReached(match, zone);
        ZoneOffsetTransition setBack = zone.getRules().getTransition(wall);
        if (setBack == null || hours.cardinality() < 24) {
            return first;
        }
        // What runs every hour also runs in the hour that is repeated.
        ZoneOffset offset = setBack.getOffsetAfter();
        Instant from = ObjectUtils.max(time, setBack.getInstant().minusSeconds(1));
        return ObjectUtils.min(
                first, following(LocalDateTime.ofInstant(from, offset)).toInstant(offset));
    }

    /** A time that the clocks skip is reached when they jump over it. */
    private static Instant firstReached(LocalDateTime wall, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(wall);
        return change != null && change.isGap()
                ? change.getInstant()
                : wall.atZone(zone).toInstant();
    }

    private LocalDateTime following(LocalDateTime wall) {
        LocalDateTime time = wall.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        while (true) {
            if (!runsOn(time.toLocalDate())) {
                time = time.truncatedTo(ChronoUnit.DAYS).plusDays(1);
            } else if (!hours.get(time.getHour())) {
                time = time.truncatedTo(ChronoUnit.HOURS).plusHours(1);
            } else if (!minutes.get(time.getMinute())) {
                time = time.plusMinutes(1);
            } else {
                return time;
            }
        }
    }

    private boolean runsOn(LocalDate date) {
        boolean day = days.get(date.getDayOfMonth());
        boolean weekday = weekdays.get(date.getDayOfWeek().getValue() % 7);
        return months.get(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
    }

    @Override
    public String toString() {
        return text;
    }
}
