package io.lakeferry.load;

import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;

class DatabricksCrashIT extends CrashContract {
    @Override
    Site site(Path directory) {
        return Site.standIn(StandIn.Protocol.THRIFT);
    }
}
