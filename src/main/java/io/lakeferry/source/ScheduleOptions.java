package io.lakeferry.source;

import java.time.Duration;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;

/** When a source is polled. Every source nests these among its own options. */
@UriParams
public final class ScheduleOptions {
    @UriParam(defaultValue = "1m", description = "The time between polls, such as `30s` or `1h`. The first is at once.")
    Duration schedule = Duration.ofMinutes(1);
}
