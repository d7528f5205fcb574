package io.lakeferry.wiring;

import com.github.luben.zstd.util.Native;
import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.ledger.Ledger;
import io.lakeferry.ledger.LedgerSettings;
import io.lakeferry.load.LoadServices;
import io.lakeferry.load.Operator;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.inbox.StageFolder;
import io.lakeferry.stage.Stage;
import io.lakeferry.stage.StageRoutes;
import io.lakeferry.stage.StageSettings;
import io.lakeferry.stage.Stages;
import io.lakeferry.warehouse.CopyRoute;
import io.lakeferry.warehouse.Databricks;
import io.lakeferry.warehouse.DuckDb;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.warehouse.WarehouseSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** The stage, warehouse and ledger that the settings describe. Creating it checks them, and opens nothing. */
public final class Installation implements AutoCloseable {
    private final Settings settings;
    private final StopSignal stop;
    private final Operator operator;
    private final boolean dryRun;
    private final Path home;
    private final StageSettings stageSettings;
    private final WarehouseSettings warehouseSettings;
    private final Stage stage;
    private final Warehouse warehouse;
    private final Ledger ledger;
    private CompletableFuture<?> warming = CompletableFuture.completedFuture(true);

    public Installation(Settings settings, StopSignal stop, Operator operator, boolean dryRun) {
        this.settings = settings;
        this.stop = stop;
        this.operator = operator;
        this.dryRun = dryRun;
        this.home = home(settings);
        this.stageSettings = settings.bind("stage.", new StageSettings());
        this.warehouseSettings = settings.bind("warehouse.", new WarehouseSettings());
        boolean cloud = stageSettings.isAzure() || warehouseSettings.isDatabricks();
        if (cloud) {
            requireWhole(stageSettings, warehouseSettings);
        }
        this.stage = Stages.open(stageSettings, home.resolve("stage"));
        this.warehouse = cloud
                ? new Databricks(warehouseSettings, stage, stop, dryRun)
                : new DuckDb(home, warehouseSettings, stage, stop, dryRun);
        this.ledger = ledger(settings, dryRun);
    }

    /** The ledger alone, which needs no stage or warehouse settings. A scratch one forgets its changes. */
    public static Ledger ledger(Settings settings, boolean scratch) {
        return settings.bind("ledger.", new LedgerSettings()).ledger(settings.directory(), home(settings), scratch);
    }

    /** The warehouse and the stage, in words that are the same only for processes that share both. */
    String site() {
        return warehouse.description()
                + stageSettings
                        .blobFolder()
                        .map(folder -> " through " + folder.containerUri() + String.join("/", folder.folders()))
                        .orElseGet(() -> " (folder id " + HomeMark.of(home) + ")");
    }

    static StageFolder stageFolder(Settings settings) {
        return () -> settings.bind("stage.", new StageSettings()).blobFolder();
    }

    private static Path home(Settings settings) {
        return settings.directory()
                .resolve(settings.bind("lakeferry.", new HomeSettings()).home)
                .normalize();
    }

    private static void requireWhole(StageSettings stage, WarehouseSettings warehouse) {
        List<String> missing = Stream.concat(stage.missing().stream(), warehouse.missing().stream())
                .toList();
        if (!missing.isEmpty()) {
            String otherWay = warehouse.isRequired()
                    ? ""
                    : " To use the embedded warehouse, remove the other stage and warehouse settings.";
            throw new UsageFailure(
                    "The Azure and Databricks settings are incomplete. Still needed:\n  " + String.join("\n  ", missing)
                            + "\nSet them in " + Settings.FILE + " or the environment." + otherWay);
        }
    }

    public Settings settings() {
        return settings;
    }

    public StopSignal stop() {
        return stop;
    }

    public boolean isEmbedded() {
        return warehouse instanceof DuckDb;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Opens in the background what a load will need. Whatever fails here fails again, and is told, when it is used. */
    public void warmUp() {
        warming = CompletableFuture.allOf(
                        CompletableFuture.runAsync(ledger::open, Background::start),
                        CompletableFuture.runAsync(
                                isEmbedded() ? DuckDb::loadLibrary : stage::warmUp, Background::start))
                .exceptionally(failure -> null);
    }

    /** For a command that is sure to ask the warehouse, which this may wake. Closing does not wait for it. */
    public void connectEarly() {
        if (warehouse instanceof Databricks databricks) {
            Background.start(databricks::openSession);
        }
    }

    /**
     * Unpacks the native libraries now. One that was first needed while the disk was full would stay unusable for the
     * life of the process.
     */
    public void linkLibraries() {
        try {
            DuckDb.loadLibrary();
            Native.load();
            Snappy.getNativeLibraryVersion();
        } catch (LinkageError | SnappyError failed) {
            throw new Failure(
                    "Cannot unpack a library into " + System.getProperty("java.io.tmpdir") + ": "
                            + Causes.explain(failed) + ". Check that it has space, and may hold programs.",
                    failed);
        }
    }

    Stage stage() {
        return stage;
    }

    LoadServices servicesIn(CamelContext context) {
        return new LoadServices(
                warehouse,
                warehouseSettings,
                new CopyRoute(context, warehouse),
                stage,
                new StageRoutes(context, stage),
                stageSettings.keep(),
                home.resolve("spool"),
                ledger,
                stop,
                operator,
                dryRun);
    }

    @Override
    public void close() {
        warming.join();
        warehouse.close();
        ledger.close();
    }
}
