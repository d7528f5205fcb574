package io.lakeferry.source.inbox;

import java.time.Duration;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;

/** The options of {@code inbox:}. */
@UriParams
public final class InboxOptions {
    @UriParam(defaultValue = "1m", description = "The time between polls, such as `30s` or `1h`. The first is at once.")
    Duration schedule = Duration.ofMinutes(1);

    @UriParam(
            defaultValue = "5s",
            description = "How long a file must have stayed unchanged before a route loads it. `load` does not wait.")
    Duration settle = Duration.ofSeconds(5);
}
