package io.lakeferry.read.parquet;

import io.lakeferry.read.parquet.Element.Storage;
import io.lakeferry.table.ColumnType.Kind;
import io.lakeferry.table.DuckDbWords;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Objects;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Which of a file's values Spark wrote in its old calendar, which is Julian until 1582 and has other offsets until
 * 1900. Spark moves them back when it reads the file, and DuckDB does not.
 *
 * @param zone the writer's, if the file names it
 */
public record SparkCalendar(
        boolean julianDates, boolean julianInt96, @Nullable String zone) {
    private static final String KEY = "(?m)^org\\.apache\\.spark\\.";
    private static final Pattern DATES = Pattern.compile(KEY + "(legacyDateTime=|version=[12]\\.)");
    private static final Pattern INT96 = Pattern.compile(KEY + "(legacyINT96=|version=([12]|3\\.0)\\.)");
    private static final Pattern ZONE = Pattern.compile(KEY + "timeZone=(.+)");
    private static final long MICROS = 1_000_000;

    /** From the footer's properties, one key=value to a line. */
    static SparkCalendar of(String properties) {
        Matcher zone = ZONE.matcher(properties);
        return new SparkCalendar(
                DATES.matcher(properties).find(), INT96.matcher(properties).find(), zone.find() ? zone.group(1) : null);
    }

    static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName("from_julian")
                    .withParameters(Long.class, String.class)
                    .withReturnType(Long.class)
                    .withFunction((@Nullable Long micros, String zone) ->
                            micros == null ? null : fromJulian(micros, ZoneId.of(zone, ZoneId.SHORT_IDS)))
                    .register(connection);
        }
    }

    public boolean hasJulian() {
        return julianDates || julianInt96;
    }

    /**
     * What the writer meant by a value of the element's own type.
     *
     * @param assumed the writer's zone, unless the file names it
     */
    public String meant(Element element, String value, ZoneId assumed) {
        Kind kind = element.type().kind();
        boolean julian = element.storage() == Storage.INT96 ? julianInt96 : julianDates;
        if (!julian || (kind != Kind.DATE && kind != Kind.TIMESTAMP)) {
            return value;
        }
        String where = kind == Kind.DATE ? "UTC" : Objects.requireNonNullElse(zone, assumed.getId());
        String moved = "make_timestamp(from_julian(epoch_us(" + value + "), " + DuckDbWords.literal(where) + "))";
        return "CASE WHEN " + value + " < '1900-01-01' THEN " + Conversion.cast(moved, element.type()) + " ELSE "
                + value + " END";
    }

    /** The instant with the same date and time of day in today's calendar. */
    private static long fromJulian(long micros, ZoneId zone) {
        Calendar old = new GregorianCalendar(TimeZone.getTimeZone(zone));
        old.setTimeInMillis(Math.floorDiv(micros, MICROS) * 1000);
        int year = old.get(Calendar.YEAR);
        // Counting from the first of the month turns a leap day that only the old calendar has into 1 March.
        return LocalDate.of(
                                        old.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                                        old.get(Calendar.MONTH) + 1,
                                        1)
                                .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L)
                                .atTime(
                                        old.get(Calendar.HOUR_OF_DAY),
                                        old.get(Calendar.MINUTE),
                                        old.get(Calendar.SECOND))
                                .atZone(zone)
                                .toEpochSecond()
                        * MICROS
                + Math.floorMod(micros, MICROS);
    }
}
