package io.lakeferry.cli;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.ledger.Ledger;
import io.lakeferry.load.Operator;
import io.lakeferry.settings.Settings;
import io.lakeferry.wiring.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** What a command runs in: a working directory, an environment and a terminal. */
public record Session(Path directory, Map<String, String> environment, Terminal terminal, StopSignal stop) {
    Installation installation(Operator operator, boolean dryRun) {
        Settings settings = Settings.read(directory, environment);
        Logging.follow(settings);
        requireTemporaryFolder();
        return new Installation(settings, stop, operator, dryRun);
    }

    /** The ledger alone. Looking at one that does not exist creates none. */
    Ledger ledger() {
        Settings settings = Settings.read(directory, environment);
        requireTemporaryFolder();
        Ledger ledger = Installation.ledger(settings, false);
        return ledger.exists() ? ledger : Installation.ledger(settings, true);
    }

    /** The drivers unpack their native libraries there, and would fail without naming it. */
    private static void requireTemporaryFolder() {
        Path folder = FileUtils.getTempDirectory().toPath();
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new UsageFailure("The folder for temporary files, " + folder
                    + ", is missing or read-only. Create it, or name another with -Djava.io.tmpdir.");
        }
    }
}
