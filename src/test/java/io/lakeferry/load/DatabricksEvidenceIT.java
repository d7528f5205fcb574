package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatabricksEvidenceIT extends EvidenceContract {
    @Override
    Site site(Path directory) {
        return Site.standIn(StandIn.Protocol.THRIFT);
    }

    @Test
    void aRejectsTableThatAllowsNoDeleteHoldsUpNoCleanUp() {
        desk.write("in/a.csv", "id,v\n1,a\n9,too,many\n");
        Interrupted.load(desk, Map.of("maxRejects", "1"), "after copy 2", Interrupted.CRASH);
        desk.sql("DROP TABLE $t");
        desk.sql("ALTER TABLE $t_rejects SET TBLPROPERTIES (delta.appendOnly = true)");

        desk.load("in", "maxRejects=1").ok("Loaded 1 file", "may hold rows twice");

        assertThat(desk.site().staged()).isEmpty();
    }
}
