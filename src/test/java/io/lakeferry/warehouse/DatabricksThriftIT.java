package io.lakeferry.warehouse;

import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;

class DatabricksThriftIT extends WarehouseContract {
    @Override
    Site site(Path directory) {
        return Site.standIn(StandIn.Protocol.THRIFT);
    }
}
