package io.lakeferry.warehouse;

import io.lakeferry.testing.Site;
import java.nio.file.Path;

class DuckDbTest extends WarehouseContract {
    @Override
    Site site(Path directory) {
        return Site.embedded(directory.resolve("odd [1]=x*"));
    }
}
