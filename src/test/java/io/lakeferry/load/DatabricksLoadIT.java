package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Azurite;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import io.lakeferry.testing.StandIn.Protocol;
import io.lakeferry.testing.Wire;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Loads that succeed, through Azurite, the real driver and the stand-in. */
class DatabricksLoadIT {
    private final StandIn standIn = StandIn.shared();
    private Desk desk;

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = new Desk(directory, Site.standIn(Protocol.SEA));
        desk.write("in/a.csv", "id,v\n0,a\n");
    }

    private List<String> copiesIntoTarget() {
        return standIn.statements().stream()
                .filter(sql -> sql.matches("(?s)COPY INTO \\S*" + desk.table() + "`.*"))
                .toList();
    }

    @Test
    void aThousandSmallFilesTakeOneCopyAndAnIdlePollTakesNothing() {
        IntStream.range(1, 1000).forEach(i -> desk.write("in/" + i + ".csv", "id,v\n" + i + ",a\n"));
        desk.writeRoute("");

        Instant before = Instant.now();
        desk.run("run", "--once").ok("Loaded 1,000 files, 1,000 rows", "spark_catalog.default." + desk.table());
        assertThat(copiesIntoTarget()).hasSize(1);
        assertThat(JournalTest.lastJournal(desk).statements().get(0))
                .startsWith("COPY INTO")
                .contains("AZURE_SAS_TOKEN = '<SAS>'")
                .doesNotContain("sig=");
        assertThat(JournalTest.find(desk, "999.csv").get(0).time()).isBetween(before, Instant.now());
        standIn.reset();
        desk.run("run", "--once").ok("Nothing new", "spark_catalog.default." + desk.table(), "Databricks 127.0.0.1");
        assertThat(standIn.statements()).isEmpty();

        assertThat(desk.rows("SELECT count(*), sum(id), count(DISTINCT _source_file) FROM $t"))
                .containsExactly("1000|499500|1000");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void loadsAnExistingTableWithoutCreatingOrAlteringAnythingBesideIt() {
        String work = desk.table() + "_work";
        desk.sql("CREATE SCHEMA " + work);
        desk.sql("CREATE TABLE $t (id INT NOT NULL, v VARCHAR(2), seen TIMESTAMP_NTZ) PARTITIONED BY (v)");
        desk.write("in/long.csv", "id,v\n1,abc\n");
        desk.write("in/null.csv", "id,v\n,b\n");
        standIn.reset();

        desk.with("WAREHOUSE_WORK_SCHEMA", work).load("in").failed("long.csv, line 2", "null.csv, line 2");

        assertThat(standIn.statements().stream().filter(sql -> !sql.matches("(?s)(SELECT|DESCRIBE|COPY) .*")))
                .singleElement()
                .asString()
                .startsWith("CREATE TABLE IF NOT EXISTS `spark_catalog`.`" + work + "`.`lakeferry_history`");
        assertThat(desk.rows("SELECT * FROM $t")).containsExactly("0|a|null");
    }

    @Test
    void aMistypedPathWakesNoWarehouse() throws IOException {
        String url = standIn.url(Protocol.SEA);
        int port = URI.create(StringUtils.substringBetween(url, "jdbc:", ";")).getPort();
        try (Wire wire = new Wire(port)) {
            Desk watched = desk.with("WAREHOUSE_URL", url.replace(":" + port, ":" + wire.port()));

            assertThat(watched.load("inn").err()).contains("inn");
            assertThat(wire.connections()).isZero();

            watched.load("in").ok();
            assertThat(wire.connections()).isPositive();
        }
    }

    @Test
    void createsAMissingSchemaOnlyOnRequest() {
        String table = desk.table() + "_schema.t";

        desk.run("load", "in", "--table", table).failed("createSchema=true");
        desk.run("load", "in", "--table", table, "--set", "createSchema=true").ok("Created schema", "Created table");
    }

    @Test
    void runsTheClassicRecipeOnAClusterWithAGivenSas() {
        String sas = Azurite.shared()
                .sas(desk.site().container(), "rcwdl", Instant.now().plus(Duration.ofDays(30)));
        Desk classic = desk.with("WAREHOUSE_URL", standIn.clusterUrl() + ";UID=token;PWD=" + standIn.token())
                .with("WAREHOUSE_TOKEN", null)
                .with("STAGE_KEY", null)
                .with("STAGE_SAS", "?" + sas);
        String[] options = {"stageAs=original", "formatOptions.header=true", "formatOptions.inferSchema=true"};
        desk.write("in/swapped.csv", "v,id\nb,1\n");

        assertThat(classic.run("check")
                        .ok("read a staged probe", "rights: read, create", "valid until")
                        .text())
                .doesNotContain(sas.replaceFirst(".*sig=", ""));
        classic.load("in", options).ok("Loaded 2 files, 2 rows");

        assertThat(copiesIntoTarget()).last().asString().contains(sas, "'inferSchema' = 'true'");
        assertThat(desk.rows("SELECT id + 1, v FROM $t ORDER BY id")).containsExactly("1|a", "2|b");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void logsInByOAuthAndSendsNoSasForAnExternalLocation() {
        standIn.externalLocation(desk.site().container());

        desk.with("WAREHOUSE_URL", standIn.tlsUrl())
                .with("WAREHOUSE_TOKEN", null)
                .with("WAREHOUSE_CLIENT_ID", standIn.clientId())
                .with("WAREHOUSE_CLIENT_SECRET", standIn.clientSecret())
                .with("STAGE_EXTERNAL_LOCATION", "true")
                .load("in")
                .ok();

        assertThat(copiesIntoTarget()).singleElement().asString().doesNotContain("CREDENTIAL");
        assertThat(desk.ids()).containsExactly("0");
    }

    @Test
    void aDryRunShowsTheRedactedStatementAndSendsOnlyLookups() {
        String shown = desk.run("load", "in", "--table", desk.table(), "--dry-run")
                .ok("COPY INTO `spark_catalog`", "AZURE_SAS_TOKEN = '***'", "FILEFORMAT = CSV")
                .text();

        assertThat(shown).doesNotContain("sig=");
        assertThat(standIn.statements()).isNotEmpty().allMatch(sql -> sql.matches("(?s)(SELECT|DESCRIBE) .*"));
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    @EnabledIfSystemProperty(named = "lakeferry.data", matches = ".+", disabledReason = "needs -Dlakeferry.data=FOLDER")
    void loadsRealFiles() {
        Path real = Path.of(System.getProperty("lakeferry.data"), "real").toAbsolutePath();
        for (String name : List.of("zipcodes", "birdstrikes", "seattle-weather-hourly-normals")) {
            String table = desk.table() + "_" + name.substring(0, 3);
            desk.run("load", real.resolve(name + ".csv").toString(), "--table", table)
                    .ok();
        }

        assertThat(desk.rows("SELECT count(*), sum(latitude), count_if(zip_code LIKE '0%') FROM $t_zip"))
                .containsExactly("42049|1618853.645685|3256");
        assertThat(desk.rows("SELECT count(*), sum(cost_total), count(speed_ias_in_knots),"
                        + " count_if(effect_amount_of_damage = 'None') FROM $t_bir"))
                .containsExactly("10000|40545276|7164|8939");
        assertThat(desk.rows("SELECT count(DISTINCT date), sum(temperature), min(unix_seconds(date)) FROM $t_sea"))
                .containsExactly("8759|97466.8|1262307600");
        assertThat(desk.site().staged()).isEmpty();
    }
}
