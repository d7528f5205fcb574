package io.lakeferry.testing;

import static io.lakeferry.testing.StandInIT.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.github.luben.zstd.Zstd;
import io.lakeferry.testing.StandIn.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stand-in's COPY INTO is as strict as the documented one. */
class StandInCopyIT {
    private static final String MISSING_IS_AN_ERROR = " FORMAT_OPTIONS ('ignoreMissingFiles' = 'false')";

    private final Azurite azurite = Azurite.shared();
    private final StandIn standIn = StandIn.shared();
    private final String container = azurite.newContainer();
    private final String root = "abfss://" + container + "@" + azurite.account() + ".dfs.core.windows.net";
    private final String sas = azurite.sas(container, "rl", Instant.now().plusSeconds(3600));
    private final String table = "t" + UUID.randomUUID().toString().replace("-", "");
    private StandInSession session;

    @BeforeEach
    void connect() throws SQLException {
        standIn.reset();
        session = StandInSession.open(Protocol.SEA);
    }

    @AfterEach
    void disconnect() throws SQLException {
        standIn.reset();
        session.close();
    }

    @Test
    void loadsAPathOnceForEachTable() throws SQLException {
        create("id BIGINT, text STRING, file STRING, absent INT");
        put("a b.csv.zst", Zstd.compress("1,\"x\r\n\"\"y\"\"\"\n2,marker\n".getBytes(UTF_8)));
        String copy = copy(
                "CAST(_c0 AS BIGINT) AS `ID`, /* ) FROM 'x' */ concat(_c1, ')\\'') AS text, _metadata.file_name AS file",
                "CSV FILES = ('a b.csv.zst') FORMAT_OPTIONS ('escape' = '\"', 'multiLine' = 'true', 'lineSep' = '\\n',"
                        + " 'nullValue' = 'marker', 'mode' = 'FAILFAST')");

        assertThat(session.update(copy)).isEqualTo(2);
        assertThat(session.rows("SELECT * FROM " + table))
                .containsExactlyInAnyOrder("1|x\r\n\"y\")'|a%20b.csv.zst|null", "2|null|a%20b.csv.zst|null");
        assertThat(session.rows("DESCRIBE HISTORY " + table + " LIMIT 1").get(0))
                .contains("|COPY INTO|", "\"numOutputRows\":\"2\"");

        put("a b.csv.zst", Zstd.compress("3,new\n".getBytes(UTF_8)));
        assertThat(resultOf(copy)).containsExactly("0|0|0");
        assertThat(resultOf(copy + " COPY_OPTIONS ('force' = 'true')")).containsExactly("1|1|0");

        session.update("DROP TABLE " + table);
        create("id BIGINT, text STRING, file STRING");
        standIn.inject("^COPY", Fault.miscount(7));
        assertThat(session.update(copy)).isEqualTo(7);
        assertThat(session.rows("SELECT id FROM " + table)).containsExactly("3");
    }

    @Test
    void refusesWhatTheGrammarLacks() {
        String into = "COPY INTO " + table + " FROM ";
        List<String> statements = List.of(
                copy("*", "CSV FORMAT_OPTIONS ('header' = 'true') FILES = ('a')"),
                copy("*", "CSV COPY_OPTIONS ('force' = 'true') FORMAT_OPTIONS ('header' = 'true')"),
                copy("*", "CSV FILES = ('a') PATTERN = '*'"),
                copy("*", "CSV FILES = (" + String.join(",", Collections.nCopies(1001, "'a'")) + ")"),
                copy("*", "CSV COPY_OPTIONS ('header' = 'true')"),
                copy("*", "CSV VALIDATE 0 ROWS"),
                copy("*", "EXCEL"),
                into + "(SELECT * FROM '" + root + "/in') " + credential(sas) + " FILEFORMAT = CSV",
                into + "(SELECT * FROM '" + root + "/in' WHERE true) FILEFORMAT = CSV",
                into + "'" + root + "' FILEFORMAT = CSV",
                into + "'" + root + "/in'");

        for (String statement : statements) {
            assertFails(() -> session.update(statement), "42601", "PARSE_SYNTAX_ERROR");
        }
    }

    @Test
    void passesOverHiddenAndMissingFiles() throws SQLException {
        String named = copy("_c0 AS a", "CSV FILES = ('its.csv', 'gone.csv', '_hidden.csv')");
        assertFails(() -> session.update(named), "42P01", "DELTA_MISSING_DELTA_TABLE_COPY_INTO");
        create("a STRING");
        assertFails(() -> session.update(named), "42KD9", "COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED");
        for (String name : List.of("its.csv", "_hidden.csv", ".hidden.csv", "b.csv", "c.txt", "deep/d.csv")) {
            put(name, name.getBytes(UTF_8));
        }

        assertFails(() -> session.update(named + MISSING_IS_AN_ERROR), "42K03", "PATH_NOT_FOUND");
        assertThat(session.update(named.replace("its", "it''s"))).isEqualTo(1);
        assertThat(session.update(copy("_c0 AS a", "CSV PATTERN = '*.csv'"))).isEqualTo(1);
        assertThat(session.rows("SELECT * FROM " + table)).containsExactlyInAnyOrder("its.csv", "b.csv");
    }

    @Test
    void castsOnlyByPosition() throws SQLException {
        create("id BIGINT, at TIMESTAMP");
        put("a.csv", "1".getBytes(UTF_8));

        for (String select : List.of("_c0 AS id", "CAST(_c0 AS INT) AS id", "localtimestamp() AS at")) {
            assertFails(() -> session.update(copy(select, "CSV")), "22005", "DELTA_FAILED_TO_MERGE_FIELDS");
        }
        assertFails(() -> session.update(copy("*", "CSV")), "42KDG", "COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE");
        assertFails(
                () -> session.update(copy("*", "CSV").replace(table, table + " BY POSITION")),
                "21S01",
                "ARITY_MISMATCH");
        assertThat(session.update(copy("*", "CSV").replace(table, table + " (id)")))
                .isEqualTo(1);
    }

    @Test
    void keepsConstraintsAndDefaults() throws SQLException {
        session.update("CREATE TABLE " + table + " (a STRING NOT NULL, b STRING DEFAULT 'given')"
                + " TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')");
        session.update("ALTER TABLE " + table + " ADD CONSTRAINT short CHECK (a IS NULL OR length(a) < 3)");
        put("a.csv", "ok,,long".getBytes(UTF_8));

        assertFails(() -> session.update(copy("_c1 AS a", "CSV")), "23502", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED");
        assertFails(() -> resultOf(copy("_c2 AS a", "CSV VALIDATE ALL")), "23001", "DELTA_VIOLATE_CONSTRAINT");
        assertThat(resultOf(copy("_c0 AS a", "CSV VALIDATE 5 ROWS"))).containsExactly("ok");
        assertThat(session.update(copy("_c0 AS a", "CSV"))).isEqualTo(1);
        assertThat(session.rows("SELECT * FROM " + table)).containsExactly("ok|given");
    }

    @Test
    void growsASchemalessTableFromJsonAndParquet(@TempDir Path folder) throws SQLException, IOException {
        session.update("CREATE TABLE " + table);
        put("a.json", "{\"id\": 1}".getBytes(UTF_8));
        Path parquet = folder.resolve("b.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (SELECT 2::BIGINT AS id, 'x' AS text) TO '" + parquet + "'");
        }
        put("b.parquet", Files.readAllBytes(parquet));

        assertFails(() -> session.update(copy("*", "JSON PATTERN = '*.json'")), "42KDG", "SCHEMA_MISMATCH");
        session.update(copy("*", "JSON PATTERN = '*.json' COPY_OPTIONS ('mergeSchema' = 'true')"));
        session.update(copy("*", "PARQUET FILES = ('b.parquet') COPY_OPTIONS ('mergeSchema' = 'true')"));

        assertThat(session.rows("SELECT * FROM " + table)).containsExactlyInAnyOrder("1|null", "2|x");
    }

    @Test
    void needsAGoodSasOrAnExternalLocation() throws SQLException {
        create("a STRING");
        put("a.csv", "x".getBytes(UTF_8));
        String copy = copy("_c0 AS a", "CSV FILES = ('a.csv')");
        Instant later = Instant.now().plusSeconds(3600);

        for (String bad : List.of(
                sas.replace("sig=", "sig=AAAA"),
                azurite.sas(container, "rl", Instant.now().minusSeconds(60)),
                azurite.sas(container, "r", later),
                azurite.sas(container, "l", later),
                azurite.sas(azurite.newContainer(), "rl", later))) {
            assertFails(() -> session.update(copy.replace(sas, bad)), "42000", ", 403, GET");
        }
        String bare = copy.replace(credential(sas), "");
        assertFails(() -> session.update(bare), "42000", "fs.azure.account.key");
        standIn.externalLocation(container);
        assertThat(session.update(bare)).isEqualTo(1);
    }

    @Test
    void refusesFilesThatAnOrphanedCopyHolds() throws SQLException {
        create("a STRING");
        put("a.csv", "a".getBytes(UTF_8));
        put("b.csv", "b".getBytes(UTF_8));
        String copy = copy("_c0 AS a", "CSV FILES = ('a.csv')");
        StandIn.Injection orphan = standIn.inject("^COPY", Fault.dropAndHold(Fault.Moment.BEFORE_COMMIT));

        assertThatThrownBy(() -> session.update(copy)).hasStackTraceContaining("failed to respond");
        orphan.awaitHeld();
        assertFails(() -> session.update(copy), "25000", "COPY_INTO_DUPLICATED_FILES_COPY_NOT_ALLOWED");
        assertThat(session.update(copy.replace("a.csv", "b.csv"))).isEqualTo(1);
        orphan.release();

        assertThat(session.update(copy)).isZero();
        assertThat(session.rows("SELECT * FROM " + table)).containsExactlyInAnyOrder("a", "b");
    }

    private void create(String columns) throws SQLException {
        session.update("CREATE TABLE " + table + " (" + columns + ")");
    }

    private void put(String name, byte[] content) {
        azurite.container(container).getBlobClient("in/" + name).upload(BinaryData.fromBytes(content), true);
    }

    private String copy(String select, String fromFormatOn) {
        return "COPY INTO %s FROM (SELECT %s FROM '%s/in/' %s) FILEFORMAT = %s"
                .formatted(table, select, root, credential(sas), fromFormatOn);
    }

    private static String credential(String sas) {
        return "WITH (CREDENTIAL (AZURE_SAS_TOKEN = '" + sas + "'))";
    }

    private List<String> resultOf(String copy) throws SQLException {
        try (StandInSession asQuery =
                StandInSession.open(standIn.url(Protocol.THRIFT) + ";NonRowcountQueryPrefixes=COPY")) {
            return asQuery.rows(copy);
        }
    }
}
