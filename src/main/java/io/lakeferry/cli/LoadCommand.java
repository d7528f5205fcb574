package io.lakeferry.cli;

import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.HandLoad;
import io.lakeferry.wiring.Installation;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Load files or shared tables, without a route of your own.")
final class LoadCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description = "A file, a folder, a glob, an sftp:// or abfss:// URL, or a delta-sharing: or query: URI.")
    private List<String> sources = new ArrayList<>();

    @Option(names = "--table", required = true, paramLabel = "TABLE", description = "[[catalog.]schema.]table")
    private String table = "";

    @Option(names = "--mode", paramLabel = "MODE", description = "Short for --set mode=MODE.")
    private @Nullable String mode;

    @Option(names = "--key", paramLabel = "COLUMNS", description = "Short for --set key=COLUMNS, with --mode merge.")
    private @Nullable String key;

    @Option(names = "--set", paramLabel = "OPTION=VALUE", description = "Any option of the source or of lakeferry:.")
    private Map<String, String> options = new LinkedHashMap<>();

    @Option(names = "--dry-run", description = "Show the files, columns, bad rows and SQL, and change nothing.")
    private boolean dryRun;

    @Override
    int run(Session session) {
        if (mode != null) {
            options.put("mode", mode);
        }
        if (key != null) {
            options.put("key", key);
        }
        HandLoad load = new HandLoad(sources, table, options);
        try (Installation installation =
                session.installation(new TerminalOperator(session.terminal(), dryRun), dryRun)) {
            installation.warmUp();
            // A mistyped path must not wake a warehouse, which costs money.
            if (sources.stream().allMatch(source -> isThere(session.directory(), source))) {
                installation.connectEarly();
            }
            try (Engine engine = new Engine(installation, Engine.Start.NO_LOADS, List.of())) {
                load.run(engine);
            }
        }
        return Main.OK;
    }

    private static boolean isThere(Path directory, String source) {
        try {
            return Files.exists(directory.resolve(source));
        } catch (InvalidPathException globOrUrl) {
            return false;
        }
    }
}
