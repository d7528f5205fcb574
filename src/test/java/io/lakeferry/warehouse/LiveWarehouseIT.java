package io.lakeferry.warehouse;

import io.lakeferry.testing.Site;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The contract on the real workspace and account that the WAREHOUSE_* and STAGE_* environment variables name. */
@Tag("live")
class LiveWarehouseIT extends WarehouseContract {
    @Override
    Site site(Path directory) {
        // Without settings this must fail, not pass on DuckDB.
        return new Site(new HashMap<>(System.getenv()), List::of).with("WAREHOUSE_REQUIRED", "true");
    }
}
