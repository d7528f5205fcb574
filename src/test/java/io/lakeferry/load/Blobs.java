package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.Installation;
import java.util.List;

/** What a lifecycle rule, or a tidy colleague, does to a stage. */
final class Blobs {
    private Blobs() {}

    static void deleteParts(Desk desk) {
        try (Installation installation = desk.installation();
                Engine engine = new Engine(installation, Engine.Start.NO_LOADS, List.of())) {
            LoadServices services = engine.loader().services();
            List<String> parts = services.stage().list(desk.table()).stream()
                    .filter(name -> name.endsWith(".zst"))
                    .toList();
            assertThat(parts).isNotEmpty();
            services.stageRoutes().delete(parts);
        }
    }
}
