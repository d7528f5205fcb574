package io.lakeferry.read.value;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that say how values are spelled. */
public record ValueRules(
        List<String> nullIf,
        boolean trim,
        @Nullable TimePattern dateFormat,
        @Nullable TimePattern timestampFormat,
        Answer decimalMark,
        ZoneId zone) {
    /** For added columns, whose dates in ISO form must keep their meaning. */
    public ValueRules keepingIso() {
        return new ValueRules(nullIf, trim, keepingIso(dateFormat), keepingIso(timestampFormat), decimalMark, zone);
    }

    private static @Nullable TimePattern keepingIso(@Nullable TimePattern pattern) {
        return pattern != null && pattern.isYearDayMonth() ? null : pattern;
    }
}
