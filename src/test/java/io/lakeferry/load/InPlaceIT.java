package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import io.lakeferry.testing.Azurite;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Blobs that others put in the stage's container, with stageAs=original. */
class InPlaceIT {
    private static final String[] ORIGINAL = {"stageAs=original", "formatOptions.header=true", "subfolders=true"};

    private Desk desk;
    private String inbox;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = new Desk(directory, Site.standIn(StandIn.Protocol.THRIFT));
        inbox = "abfss://" + desk.site().container() + "@" + Azurite.shared().account() + ".dfs.core.windows.net/drop";
    }

    private void put(String name, String content) {
        Azurite.shared()
                .container(desk.site().container())
                .getBlobClient("drop/" + name)
                .upload(BinaryData.fromString(content), true);
    }

    private List<String> copiesInPlace() {
        return StandIn.shared().statements().stream()
                .filter(sql -> sql.contains("FILES = ('drop/"))
                .toList();
    }

    @Test
    void eachLoadsOnceFromWhereItLiesAndStays() {
        put("a.csv", "id\n1\n");
        put("sub/b.csv", "id\n2\n");
        put("odd [1].csv", "id\n3\n");

        desk.load(inbox, ORIGINAL).ok("3 files, 3 rows");
        desk.withNewLedger().load(inbox, ORIGINAL).ok("Nothing new");

        assertThat(copiesInPlace())
                .singleElement()
                .asString()
                .contains("'drop/a.csv'", "'drop/sub/b.csv'")
                .doesNotContain("odd");
        assertThat(desk.rows("SELECT id, substring_index(_source_file, '/drop/', -1) FROM $t ORDER BY id"))
                .containsExactly("1|a.csv", "2|sub/b.csv", "3|odd [1].csv");
        assertThat(desk.site().staged()).hasSize(3);
    }

    @Test
    void aRewrittenOneIsAnErrorAndLoadsUnderANewNameAfterAReset() {
        put("a.csv", "id\n1\n");
        desk.load(inbox, ORIGINAL).ok();
        put("a.csv", "id\n2\n");

        desk.load(inbox, ORIGINAL).failed("a.csv has changed since it was loaded");
        desk.run("reset", desk.table(), "--yes").ok();
        desk.load(inbox, ORIGINAL).ok("1 row");

        assertThat(copiesInPlace()).hasSize(1);
        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void oneThatCopyPassesOverIsStagedUnderANewName() {
        put("a.csv", "id\n1\n");
        desk.load(inbox, ORIGINAL).ok();
        desk.sql("DELETE FROM lakeferry_history WHERE table_name LIKE '%.$t'");
        put("a.csv", "id\n2\n");

        desk.withNewLedger().load(inbox, ORIGINAL).ok("1 row");

        assertThat(copiesInPlace()).hasSize(2);
        assertThat(desk.ids()).containsExactly("1", "2");
    }

    @Test
    void oneThatTheTableRefusesIsNotDeleted() {
        desk.sql("CREATE TABLE $t (id STRING NOT NULL, v STRING)");
        put("a.csv", "id,v\n,a\n");

        desk.load(inbox, ORIGINAL).failed("a.csv was refused");

        assertThat(copiesInPlace()).hasSize(1);
        assertThat(desk.site().staged()).containsExactly("drop/a.csv");
    }
}
