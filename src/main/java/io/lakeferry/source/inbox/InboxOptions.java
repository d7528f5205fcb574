package io.lakeferry.source.inbox;

import io.lakeferry.source.ScheduleOptions;
import java.time.Duration;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;

/** The options of {@code inbox:}. */
@UriParams
public final class InboxOptions {
    @UriParam
    final ScheduleOptions schedule = new ScheduleOptions();

    @UriParam(
            defaultValue = "5s",
            description = "How long a file must have stayed unchanged before a route loads it. `load` does not wait.")
    Duration settle = Duration.ofSeconds(5);
}
