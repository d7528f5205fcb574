package io.lakeferry.load;

import io.lakeferry.testing.Site;
import java.nio.file.Path;

class EmbeddedCrashTest extends CrashContract {
    @Override
    Site site(Path directory) {
        return Site.embedded(directory);
    }
}
