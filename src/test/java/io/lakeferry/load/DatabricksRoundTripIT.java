package io.lakeferry.load;

import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;

class DatabricksRoundTripIT extends RoundTripContract {
    @Override
    Site site(Path directory) {
        return Site.standIn(StandIn.Protocol.SEA);
    }

    @Override
    int tables() {
        return 3;
    }

    @Override
    String micros() {
        return "unix_micros";
    }

    @Override
    String quoted(String column) {
        return '`' + column + '`';
    }
}
