package io.lakeferry.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.Options;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the text of a schedule means. */
class ScheduleTest {
    /** The first of January 2027 is a Friday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10 0 * * *         | 01-01T00:10 01-02T00:10 01-03T00:10
            @hourly            | 01-01T01:00 01-01T02:00 01-01T03:00
            @DAILY             | 01-02T00:00 01-03T00:00 01-04T00:00
            @weekly            | 01-03T00:00 01-10T00:00 01-17T00:00
            @monthly           | 02-01T00:00 03-01T00:00 04-01T00:00
            90m                | 01-01T01:30 01-01T03:00 01-01T04:30
            0 6 * * 0          | 01-03T06:00 01-10T06:00 01-17T06:00
            0 6 * * 7          | 01-03T06:00 01-10T06:00 01-17T06:00
            0 6 * * 1          | 01-04T06:00 01-11T06:00 01-18T06:00
            0 6 * * MON-fri    | 01-01T06:00 01-04T06:00 01-05T06:00
            0 6 * * sat-sun    | 01-02T06:00 01-03T06:00 01-09T06:00
            0 6 * * */3        | 01-02T06:00 01-03T06:00 01-06T06:00
            */25  1  * * *     | 01-01T01:00 01-01T01:25 01-01T01:50
            5 1-9/4,23 * * *   | 01-01T01:05 01-01T05:05 01-01T09:05
            0 0 31 * *         | 01-31T00:00 03-31T00:00 05-31T00:00
            0 0 1 mar,Oct-12 * | 03-01T00:00 10-01T00:00 11-01T00:00
            0 0 6 * mon        | 01-04T00:00 01-06T00:00 01-11T00:00
            0 0 */2 * mon      | 01-11T00:00 01-25T00:00 02-01T00:00
            0 0 30 2 mon       | 02-01T00:00 02-08T00:00 02-15T00:00
            """)
    void meansWhatUnixMeans(String schedule, String times) {
        assertThat(runs(options(schedule, "UTC"), Instant.parse("2027-01-01T00:00:00Z"))
                        .limit(3))
                .containsExactlyElementsOf(Stream.of(times.split(" ", -1))
                        .map(time -> Instant.parse("2027-" + time + ":00Z"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *    | 2027-03-27T12:00+01:00 | 2027-03-28T03:00+02:00 2027-03-29T02:30+02:00
            0,30 2 * * *  | 2027-03-27T12:00+01:00 | 2027-03-28T03:00+02:00 2027-03-29T02:00+02:00
            30 2 * * *    | 2027-10-30T12:00+02:00 | 2027-10-31T02:30+02:00 2027-11-01T02:30+01:00
            30 2 * * *    | 2027-10-31T02:10+01:00 | 2027-11-01T02:30+01:00 2027-11-02T02:30+01:00
            @hourly       | 2027-10-31T01:30+02:00 | 2027-10-31T02:00+02:00 2027-10-31T02:00+01:00
            0 0 29 2 *    | 2095-01-01T00:00+01:00 | 2096-02-29T00:00+01:00 2104-02-29T00:00+01:00
            """)
    void followsTheClocksOfItsZone(String schedule, OffsetDateTime from, String times) {
        assertThat(runs(options(schedule, "Europe/Oslo"), from.toInstant()).limit(2))
                .containsExactlyElementsOf(Stream.of(times.split(" ", -1))
                        .map(time -> OffsetDateTime.parse(time).toInstant())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule     | 0 10 0 * * ?    | Quartz
            schedule     | 0 0 * *         | five fields
            schedule     | 0 0 ? * MON     | day of the month "?"
            schedule     | 0 0 L * *       | day of the month "l"
            schedule     | 0 0 30,31 2 *   | never run
            schedule     | 0 0 31 apr */2  | never run
            schedule     | 60 * * * *      | from 0 to 59
            schedule     | 0 0 0 * *       | from 1 to 31
            schedule     | 0 0 * * 8       | from 0 to 7
            schedule     | 0 0 * * monday  | sun mon
            schedule     | 0 22-2 * * *    | backwards
            schedule     | */0 * * * *     | step from 1
            schedule     | */90 * * * *    | interval
            schedule     | 5/10 * * * *    | 5-59/10
            schedule     | 1,,2 * * * *    | minute ""
            schedule     | @reboot         | @daily
            schedule     | 30              | with a unit
            schedule     | 0s              | longer than 0
            scheduleZone | PST             | America/Los_Angeles
            scheduleZone | EST             | full id
            scheduleZone | CET             | full id
            scheduleZone | +02:00          | full id
            scheduleZone | Europe/Atlantis | full id
            """)
    void saysWhatIsWrong(String option, String text, String advice) {
        assertThatThrownBy(() -> Options.bind(new ScheduleOptions(), Map.of(option, text)))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContainingAll(option + "=" + text, advice);
    }

    @Property(seed = "1", tries = 200)
    void findsTheDaysThatTestingEachDayFinds(
            @ForAll @Size(min = 1, max = 4) Set<@IntRange(min = 1, max = 31) Integer> days,
            @ForAll @Size(min = 1, max = 3) Set<@IntRange(min = 0, max = 7) Integer> weekdays,
            @ForAll @Size(min = 1, max = 6) Set<@IntRange(min = 1, max = 12) Integer> months) {
        LocalDate first = LocalDate.of(2028, 1, 1);
        List<Instant> expected = first.datesUntil(first.plusYears(1))
                .filter(day -> months.contains(day.getMonthValue()))
                .filter(day -> days.contains(day.getDayOfMonth())
                        || weekdays.stream().anyMatch(n -> (day.getDayOfWeek().getValue() - n) % 7 == 0))
                .map(day -> day.atTime(4, 5).toInstant(ZoneOffset.UTC))
                .toList();
        ScheduleOptions options = options("5 4 " + list(days) + " " + list(months) + " " + list(weekdays), "UTC");

        assertThat(runs(options, first.atStartOfDay().toInstant(ZoneOffset.UTC)).limit(expected.size()))
                .containsExactlyElementsOf(expected);
    }

    @Property(seed = "2", tries = 300)
    void aDailyLoadRunsOnceForEachDayAroundAnyChangeOfTheClocks(
            @ForAll("zones") String name,
            @ForAll @IntRange(max = 1500) int day,
            @ForAll @IntRange(min = -90, max = 90) int minutesFromChange) {
        ZoneId zone = ZoneId.of(name);
        ZoneOffsetTransition change = changeAfter(day, zone);
        LocalDateTime wall = change.getDateTimeBefore().plusMinutes(minutesFromChange);
        ScheduleOptions options = options(wall.getMinute() + " " + wall.getHour() + " * * *", name);

        List<Instant> runs = runs(options, wall.minusDays(2).atZone(zone).toInstant())
                .limit(3)
                .toList();

        for (int i = 0; i < 3; i++) {
            LocalDateTime wanted = wall.plusDays(i - 1);
            assertThat(LocalDateTime.ofInstant(runs.get(i), zone)).isBetween(wanted, wanted.plusHours(2));
            assertThat(LocalDateTime.ofInstant(runs.get(i).minusSeconds(1), zone))
                    .isNotEqualTo(wanted);
        }
    }

    @Property(seed = "3", tries = 100)
    void aFrequentLoadKeepsItsPaceThroughAnyChangeOfTheClocks(
            @ForAll("zones") String name, @ForAll @IntRange(max = 1500) int day) {
        Instant from = changeAfter(day, ZoneId.of(name)).getInstant().minus(Duration.ofHours(3));

        assertThat(runs(options("*/15 * * * *", name), from).limit(24))
                .containsExactlyElementsOf(Stream.iterate(from, time -> time.plusSeconds(900))
                        .skip(1)
                        .limit(24)
                        .toList());
    }

    /** Among them are changes at midnight, by half an hour and by two hours. */
    @Provide
    Arbitrary<String> zones() {
        return Arbitraries.of(
                "Europe/Oslo", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Antarctica/Troll");
    }

    private static ZoneOffsetTransition changeAfter(int day, ZoneId zone) {
        return zone.getRules()
                .nextTransition(Instant.parse("2020-01-01T00:00:00Z").plus(Duration.ofDays(day)));
    }

    private static String list(Set<Integer> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private static ScheduleOptions options(String schedule, String zone) {
        return Options.bind(new ScheduleOptions(), Map.of("schedule", schedule, "scheduleZone", zone));
    }

    private static Stream<Instant> runs(ScheduleOptions options, Instant from) {
        return Stream.iterate(from, options::runAfter).skip(1);
    }
}
