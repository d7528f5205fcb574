package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DatabricksParquetIT extends ParquetContract {
    @Override
    Site site(Path directory) {
        return Site.standIn(StandIn.Protocol.SEA);
    }

    @Override
    String micros(String timestamp) {
        return "unix_micros(" + timestamp + ")";
    }

    @Test
    void filesOfOneSchemaTakeOneCopyThatMovesNoDate() {
        for (int id = 1; id <= 3; id++) {
            write("in/" + id + ".parquet", "SELECT " + id + " AS \"I`d\"");
        }

        desk.load("in", "rename=I`d:id").ok("3 files");

        assertThat(StandIn.shared().statements())
                .filteredOn(sql -> sql.contains("FILEFORMAT = PARQUET"))
                .singleElement()
                .asString()
                .contains(
                        "CAST(`I``d` AS INT) AS `id`",
                        "'datetimeRebaseMode' = 'CORRECTED'",
                        "'int96RebaseMode' = 'CORRECTED'");
        assertThat(desk.ids()).containsExactly("1", "2", "3");
    }
}
