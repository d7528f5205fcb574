package io.lakeferry.source.sharing;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.Options;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.ScheduleOptions;
import java.time.ZoneId;
import java.util.Map;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of {@code delta-sharing:}. */
@UriParams
public final class SharingOptions {
    private static final int MOST_AT_ONCE = 256;

    @UriParam(
            description =
                    "The NAME of `connection.NAME.*` settings, which may hold the options from `profile` to `asyncQueries`.")
    @Nullable
    String connection;

    @UriParam
    final SharingConnection server = new SharingConnection();

    @UriParam(
            description =
                    "For a schema or share: the tables to load, such as `orders,dim_*`. A pattern with a dot is matched against `schema.table`. By default all.")
    String include = "";

    @UriParam(description = "For a schema or share: the tables to leave out, written like `include`.")
    String exclude = "";

    @UriParam(defaultValue = "4", description = "How many tables of a schema or share load at a time.")
    int tablesAtOnce = 4;

    @UriParam(
            defaultValue = "16",
            description =
                    "How many files of one table are downloaded at a time. Those of 32 MiB or more take turns, and"
                            + " each comes in 8 ranges at once.")
    int downloads = 16;

    @UriParam(
            defaultValue = "UTC",
            description = "The time zone of partition values that are timestamps without an offset.")
    ZoneId timezone = ZoneId.of("UTC");

    @UriParam(defaultValue = "false", description = "Whether every run reloads the whole table, whatever its version.")
    boolean fullRefresh;

    @UriParam
    final ScheduleOptions schedule = new ScheduleOptions();

    /** Checks the values. They beat those of a named connection. */
    static SharingOptions of(Map<String, String> values, Settings settings) {
        SharingOptions options = new SharingOptions();
        String name = values.get("connection");
        if (name != null && !settings.bindConnection(name, options.server)) {
            throw new UsageFailure("There is no connection " + name + ". Set " + Settings.connection(name)
                    + "profile in " + Settings.FILE + ".");
        }
        Options.bind(options, values).server.check();
        if (Math.min(options.tablesAtOnce, options.downloads) < 1
                || Math.max(options.tablesAtOnce, options.downloads) > MOST_AT_ONCE) {
            throw new UsageFailure("tablesAtOnce and downloads take from 1 to " + MOST_AT_ONCE + ".");
        }
        return options;
    }
}
