package io.lakeferry.source.sharing.rows;

import io.lakeferry.failure.Failure;
import io.lakeferry.read.format.Shown;
import io.lakeferry.table.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.BooleanUtils;

/** One file's partition values, checked and spelled so that both warehouses cast them alike. */
final class PartitionValues {
    private final String file;
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final ZoneId zone;

    /** The zone is the writer's, which Delta does not record. */
    PartitionValues(String file, Map<String, String> values, ZoneId zone) {
        this.file = file;
        this.values.putAll(values);
        this.zone = zone;
    }

    /** Empty for NULL. A binary value is the text whose UTF-8 it is. */
    Optional<String> of(DeltaField column) {
        String text = values.getOrDefault(column.physicalName(), "");
        try {
            return text.isEmpty() ? Optional.empty() : Optional.of(spelled(text, column.type()));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException wrong) {
            throw new Failure(
                    file + " has the partition value " + Shown.value(text) + " for column " + Shown.value(column.name())
                            + ", which is no " + column.type() + ". Tell the provider.",
                    wrong);
        }
    }

    private String spelled(String text, ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> String.valueOf(BooleanUtils.toBoolean(text.toLowerCase(Locale.ROOT), "true", "false"));
            case TINYINT -> Byte.valueOf(text).toString();
            case SMALLINT -> Short.valueOf(text).toString();
            case INT -> Integer.valueOf(text).toString();
            case BIGINT -> Long.valueOf(text).toString();
            case FLOAT -> Float.valueOf(floating(text)).toString();
            case DOUBLE -> Double.valueOf(floating(text)).toString();
            case DECIMAL -> decimal(new BigDecimal(text).stripTrailingZeros(), type);
            case DATE -> LocalDate.parse(text).toString();
            case TIMESTAMP -> instant(text.replace(' ', 'T'));
            // A column that was widened from DATE keeps its old values.
            case TIMESTAMP_NTZ ->
                LocalDateTime.parse(text.contains(":") ? text.replace(' ', 'T') : text + "T00:00")
                        .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
            case STRING, OTHER -> text;
        };
    }

    /** Writers in Rust spell infinity their own way. */
    private static String floating(String text) {
        return text.replaceFirst("inf$", "Infinity");
    }

    private static String decimal(BigDecimal number, ColumnType type) {
        if (number.scale() > type.scale()
                || (number.signum() != 0 && (long) number.precision() - number.scale() > type.size() - type.scale())) {
            throw new ArithmeticException("It has too many digits.");
        }
        return number.setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString();
    }

    private String instant(String text) {
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
        return (time instanceof OffsetDateTime fixed
                        ? fixed.toInstant()
                        : LocalDateTime.from(time).atZone(zone).toInstant())
                .toString();
    }
}
