package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Fault;
import io.lakeferry.testing.Outcome;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatabricksModesIT extends ModesContract {
    @Override
    Site site(Path directory) {
        return Site.standIn(StandIn.Protocol.THRIFT);
    }

    @Test
    void aNewTableIsClusteredByItsTimeColumnOrElseByTheLoadTime() {
        String wide = IntStream.range(0, 40).mapToObj(i -> "c" + i + ",").collect(Collectors.joining());
        desk.write("in/a.csv", wide + "Day\n" + wide + "2026-03-01\n");
        Desk other = new Desk(desk.directory(), desk.site());

        desk.load("in", "timeColumn=Day").ok();
        other.load("in").ok();

        assertThat(detailFromDelta(desk)).containsPattern("clusteringColumns\\W+day");
        assertThat(detailFromDelta(other)).containsPattern("clusteringColumns\\W+_loaded_at");
    }

    /** By its path, since the stand-in's own answer for a name leaves the clustering out. */
    private static String detailFromDelta(Desk of) {
        String location = Desk.json(detail(of, of.table())).get("location").asText();
        return detail(of, "delta.`" + location + "`");
    }

    private static String detail(Desk at, String table) {
        return at.run("sql", "--json", "DESCRIBE DETAIL " + table).ok().out();
    }

    @Test
    void statementsWhoseRepliesAreLostTakeEffectOnce() {
        desk.load(desk.write("1.csv", "id,v\n1,a\n").toString()).ok();
        desk.write("1.csv", "id,v,w\n1,b,x\n2,c,y\n");
        for (String statement : List.of("^COPY INTO \\S+scratch", "ADD COLUMNS", "^MERGE INTO")) {
            StandIn.shared().inject(statement, Fault.drop(Fault.Moment.AFTER_COMMIT));
        }

        Outcome outcome = desk.load("1.csv", "onResend=replace").ok("new column w");

        assertThat(outcome.err().lines().filter(line -> line.contains("Trying again")))
                .hasSize(3);
        assertThat(desk.rows("SELECT id, v, w FROM $t ORDER BY id")).containsExactly("1|b|x", "2|c|y");
    }

    @Test
    void aColumnNameThatNeedsMappingPassesThroughTheScratchTable() {
        desk.sql(
                "CREATE TABLE $t (`the id` BIGINT, v STRING DEFAULT 'none') TBLPROPERTIES ('delta.columnMapping.mode' = 'name',"
                        + " 'delta.feature.allowColumnDefaults' = 'supported')");
        desk.write("in/a.csv", "The Id\n1\n");

        desk.load("in", "mode=replace").ok();

        assertThat(desk.rows("SELECT * FROM $t")).containsExactly("1|none");
    }
}
