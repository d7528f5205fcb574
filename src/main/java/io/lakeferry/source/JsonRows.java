package io.lakeferry.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.Date;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Maps as JSON, with row N on line N. A value that JSON could only approximate is refused. */
final class JsonRows {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    /** Jackson writes these exactly. */
    private static final Set<Class<?>> PLAIN = Set.of(
            String.class,
            Boolean.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            BigInteger.class,
            BigDecimal.class,
            Float.class,
            Double.class);

    private final JsonGenerator json;
    private long line;

    private JsonRows(JsonGenerator json) {
        this.json = json;
    }

    /** In an array, where a lone row cannot be taken for a wrapper, unless the name promises JSON Lines. */
    static void write(Iterator<?> rows, String name, Writer out) throws IOException {
        boolean array = !name.matches("(?is).*\\.(jsonl|ndjson)");
        out.write(array ? "[" : "");
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            json.setRootValueSeparator(null);
            JsonRows writer = new JsonRows(json);
            while (rows.hasNext()) {
                writer.row(rows.next(), array ? ",\n" : "\n");
            }
        }
        out.write(array ? "]" : "");
    }

    private void row(@Nullable Object row, String separator) throws IOException {
        json.writeRaw(line++ == 0 ? "" : separator);
        if (!(row instanceof Map)) {
            throw new IOException("row " + line + " is " + Bodies.kindOf(row) + ", and must be a map");
        }
        value("", row);
    }

    private void value(String key, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                String name = String.valueOf(member.getKey());
                json.writeFieldName(name);
                value(name, member.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                value(key, element);
            }
            json.writeEndArray();
        } else if (value == null || PLAIN.contains(value.getClass())) {
            json.writeObject(value);
        } else {
            json.writeString(text(key, value instanceof Date old ? modern(old) : value));
        }
    }

    private String text(String key, Object value) throws IOException {
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime || value instanceof Instant) {
            return Instant.from((TemporalAccessor) value).toString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof LocalDate
                || value instanceof CharSequence
                || value instanceof Character
                || value instanceof UUID) {
            return value.toString();
        }
        throw new IOException("in row " + line + ", " + key + " is " + Bodies.kindOf(value)
                + ". Turn it into text, a number, a boolean, a date or a time");
    }

    @SuppressWarnings("JavaUtilDate")
    private static Object modern(Date old) {
        if (old instanceof java.sql.Date day) {
            return day.toLocalDate();
        } else if (old instanceof Time time) {
            // toLocalTime drops the milliseconds.
            return time.toLocalTime().plusNanos(Math.floorMod(time.getTime(), 1000) * 1_000_000L);
        }
        return old.toInstant();
    }
}
