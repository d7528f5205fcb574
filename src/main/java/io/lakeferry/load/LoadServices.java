package io.lakeferry.load;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.ledger.Journal;
import io.lakeferry.ledger.Ledger;
import io.lakeferry.stage.Stage;
import io.lakeferry.stage.StageRoutes;
import io.lakeferry.warehouse.CopyRoute;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.warehouse.WarehouseSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * What every load works with.
 *
 * @param spool the folder in which parts wait for their upload
 * @param keepStaged whether a finished batch's blobs stay
 */
public record LoadServices(
        Warehouse warehouse,
        WarehouseSettings warehouseSettings,
        CopyRoute copyRoute,
        Stage stage,
        StageRoutes stageRoutes,
        boolean keepStaged,
        Path spool,
        Ledger ledger,
        StopSignal stop,
        Operator operator,
        boolean dryRun) {
    LoadServices watchedBy(Operator other) {
        return new LoadServices(
                warehouse,
                warehouseSettings,
                copyRoute,
                stage,
                stageRoutes,
                keepStaged,
                spool,
                ledger,
                stop,
                other,
                dryRun);
    }

    Journal journal() {
        return operator.journal();
    }

    /** A path for a working copy. It is named like a part, so that the next clean-up takes it if this process dies. */
    Path temporary(Position at, String extension) {
        return (dryRun ? FileUtils.getTempDirectory().toPath() : spool)
                .resolve(at.blobs().newPart(at.next(), extension));
    }

    /** Deletes the working copies of these names, and whatever a killed process has left for a day. */
    public void sweepSpool(Predicate<String> names) {
        long staleBefore = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
        Stream.ofNullable(spool.toFile().listFiles())
                .flatMap(Arrays::stream)
                .filter(file -> names.test(file.getName()) || file.lastModified() < staleBefore)
                .forEach(FileUtils::deleteQuietly);
    }

    public Failure cannotWrite(IOException cause) {
        return new Failure(
                "Cannot write to " + spool + ": " + Causes.explain(cause)
                        + ". Free some space there and run again. Nothing is lost.",
                cause);
    }
}
