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
        ZoneId zone) {}
