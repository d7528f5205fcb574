package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.DeltaFolder;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.SharingServer;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabricksShareIT {
    @Test
    void mirrorsTablesAtOnceIntoANewSchemaThoughColumnsAreNamedLikeAliases(@TempDir Path directory) {
        Desk desk = new Desk(directory, Site.standIn(StandIn.Protocol.THRIFT));
        try (SharingServer server = new SharingServer()) {
            server.profile(directory.resolve("config.share"));
            DeltaFolder odd = DeltaFolder.create(directory.resolve("odd"), "t integer, s string")
                    .append("VALUES (1, 'a'), (2, 'b')");
            DeltaFolder plain =
                    DeltaFolder.create(directory.resolve("plain"), "id integer").append("VALUES (7)");
            server.share("s.d.odd", odd.path());
            server.share("s.d.plain", plain.path());
            String[] load = {
                "load",
                "delta-sharing:s.d?profile=config.share",
                "--table",
                desk.table() + ".*",
                "--set",
                "createSchema=true"
            };

            desk.run(load).ok();
            odd.overwrite("VALUES (1, 'a'), (1, 'a')");
            desk.run(load).ok("2 rows added, 2 removed");

            assertThat(desk.rows("SELECT t, s FROM $t.odd UNION ALL SELECT id, 'plain' FROM $t.plain ORDER BY 1"))
                    .containsExactly("1|a", "1|a", "7|plain");
        }
    }
}
