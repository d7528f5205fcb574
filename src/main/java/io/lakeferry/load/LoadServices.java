package io.lakeferry.load;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.ledger.Ledger;
import io.lakeferry.stage.Stage;
import io.lakeferry.stage.StageRoutes;
import io.lakeferry.warehouse.CopyRoute;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.warehouse.WarehouseSettings;
import java.nio.file.Path;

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
        boolean dryRun) {}
