package io.lakeferry.ledger;

import io.lakeferry.failure.UsageFailure;
import java.nio.file.Path;
import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** The {@code ledger.*} settings. */
public final class LedgerSettings {
    static final String SQLITE = "jdbc:sqlite:";

    @UriParam(description = "`jdbc:sqlite:` and the path of the ledger. Unless set, `ledger.db` in `lakeferry.home`.")
    private @Nullable String url;

    public Path file(Path directory, Path home) {
        if (url == null) {
            return home.resolve("ledger.db");
        } else if (!url.startsWith(SQLITE) || url.equals(SQLITE)) {
            throw new UsageFailure("ledger.url must be " + SQLITE + " and the path of a file.");
        }
        return directory.resolve(url.substring(SQLITE.length()));
    }
}
