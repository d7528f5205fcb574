package io.lakeferry.load;

import io.lakeferry.testing.Site;
import java.nio.file.Path;

class EmbeddedRoundTripTest extends RoundTripContract {
    @Override
    Site site(Path directory) {
        return Site.embedded(directory);
    }

    @Override
    int tables() {
        return 12;
    }

    @Override
    String micros() {
        return "epoch_us";
    }

    @Override
    String quoted(String column) {
        return '"' + column + '"';
    }
}
