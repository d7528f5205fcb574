package io.lakeferry.source.sharing;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.sharing.client.Profile;
import io.lakeferry.source.sharing.client.SharingClient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives clients for a connection. One serves until the profile changes, and so keeps its OAuth token between runs. */
public final class Clients {
    private static final Logger LOG = LoggerFactory.getLogger(Clients.class);

    private final SharingConnection connection;
    private final Path directory;
    private final StopSignal stop;
    private final Map<Boolean, SharingClient> byFailFast = new HashMap<>();
    private @Nullable Profile current;
    private Instant warnAgain = Instant.MIN;

    Clients(SharingConnection connection, Path directory, StopSignal stop) {
        this.connection = connection;
        this.directory = directory;
        this.stop = stop;
    }

    /** For a command that has options of {@code delta-sharing:} and no endpoint. It fails fast. */
    public static SharingClient toLookAround(Map<String, String> options, Settings settings, StopSignal stop) {
        return new Clients(SharingOptions.of(options, settings).server, settings.directory(), stop).get(true);
    }

    synchronized SharingClient get(boolean failFast) {
        Profile profile = connection.profile(directory);
        if (!profile.equals(current)) {
            current = profile;
            byFailFast.clear();
        }
        Instant now = Instant.now();
        if (now.isAfter(warnAgain)) {
            profile.expiry(now).ifPresent(warning -> {
                LOG.warn("{}: {}", connection.profile, warning);
                warnAgain = now.plus(Duration.ofDays(1));
            });
        }
        return byFailFast.computeIfAbsent(failFast, fast -> connection.client(profile, fast, stop));
    }
}
