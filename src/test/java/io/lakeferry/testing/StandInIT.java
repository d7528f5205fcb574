package io.lakeferry.testing;

import static io.lakeferry.testing.Fault.Moment.AFTER_COMMIT;
import static io.lakeferry.testing.Fault.Moment.BEFORE_COMMIT;
import static io.lakeferry.testing.Fault.Moment.BEFORE_START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.testing.StandIn.Protocol;
import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Logins, sessions, results and faults, through the real driver. {@link StandInCopyIT} covers COPY INTO. */
class StandInIT {
    private final StandIn standIn = StandIn.shared();
    private final String table = "t" + UUID.randomUUID().toString().replace("-", "");

    @BeforeEach
    @AfterEach
    void reset() {
        standIn.reset();
    }

    @ParameterizedTest
    @EnumSource
    void refusesAWrongTokenOrWarehouse(Protocol protocol) {
        assertThatThrownBy(() -> StandInSession.open(standIn.url(protocol), "wrong"))
                .hasStackTraceContaining("Invalid access token");
        assertThatThrownBy(() -> StandInSession.open(standIn.url(protocol).replace("warehouses/", "warehouses/f")))
                .hasStackTraceContaining("f0123456789abcdef");
    }

    @ParameterizedTest
    @EnumSource
    void grantsOAuthTokensOnlyForTheRightSecret(Protocol protocol) throws SQLException {
        String url = standIn.tlsUrl(protocol).replace("AuthMech=3", "AuthMech=11;Auth_Flow=1")
                + ";EnableTelemetry=0;OAuth2ClientId=" + standIn.clientId() + ";OAuth2Secret=";

        try (StandInSession session = new StandInSession(DriverManager.getConnection(url + standIn.clientSecret()))) {
            assertThat(session.rows("SELECT 1")).containsExactly("1");
        }
        assertThatThrownBy(() -> DriverManager.getConnection(url + "wrong")).hasStackTraceContaining("invalid_client");
    }

    @Test
    void servesAClusterAndAPastedUrl() throws SQLException {
        try (StandInSession cluster = StandInSession.open(standIn.clusterUrl());
                StandInSession pasted = StandInSession.open(standIn.tlsUrl())) {
            assertThat(cluster.rows("SELECT current_catalog(), current_schema()"))
                    .containsExactly("spark_catalog|default");
            assertThat(pasted.rows("SELECT 'it''s', 'it\\'s', 'a${b}'")).containsExactly("its|it's|a");
        }
    }

    @ParameterizedTest
    @EnumSource
    void isLaxAndOffUtcUnlessTheSessionSaysOtherwise(Protocol protocol) throws SQLException {
        try (StandInSession lax = StandInSession.open(standIn.url(protocol))) {
            assertThat(lax.rows("SELECT CAST('x' AS INT), current_timezone()"))
                    .containsExactly("null|America/Los_Angeles");
            lax.update("CREATE SCHEMA IF NOT EXISTS `spark_catalog`.`sales`");
        }
        try (StandInSession strict = StandInSession.open(
                standIn.url(protocol).replace("/default;", "/;") + ";ANSI_MODE=true;TIMEZONE=UTC;ConnSchema=sales")) {
            assertThat(strict.rows("SELECT current_timezone(), current_schema()"))
                    .containsExactly("UTC|sales");
            assertFails(() -> strict.rows("SELECT CAST('x' AS INT)"), "22018", "CAST_INVALID_INPUT");
        }
    }

    @ParameterizedTest
    @EnumSource
    void carriesValuesBothWays(Protocol protocol) throws SQLException {
        try (StandInSession session = StandInSession.open(protocol);
                PreparedStatement statement = session.connection().prepareStatement("""
                        SELECT ?, ?, ?, ?, true, 1Y, 2S, 1.5F, 2.5D, DATE'1500-02-03', array(1, 2), map('k', 1),
                          named_struct('a', 'b'), TIMESTAMP_NTZ'2024-01-02 03:04:05.123456',
                          TIMESTAMP'2024-01-02 03:04:05+01:00', X'00FF'""")) {
            statement.setLong(1, Long.MAX_VALUE);
            statement.setString(2, "it's ${é} \\");
            statement.setBigDecimal(3, new BigDecimal("12345678901234567890.120"));
            statement.setNull(4, Types.INTEGER);
            ResultSet row = statement.executeQuery();

            assertThat(row.next()).isTrue();
            assertThat(row.getObject(1)).isEqualTo(Long.MAX_VALUE);
            assertThat(row.getObject(2)).isEqualTo("it's ${é} \\");
            assertThat(row.getObject(3)).isEqualTo(new BigDecimal("12345678901234567890.120"));
            assertThat(row.getObject(4)).isNull();
            assertThat(row.getObject(5)).isEqualTo(true);
            assertThat(row.getByte(6)).isEqualTo((byte) 1);
            assertThat(row.getShort(7)).isEqualTo((short) 2);
            assertThat(row.getObject(8)).isEqualTo(1.5f);
            assertThat(row.getObject(9)).isEqualTo(2.5);
            assertThat(row.getString(10)).isEqualTo("1500-02-03");
            assertThat(row.getString(11)).isEqualTo("[1,2]");
            assertThat(row.getString(12)).isEqualTo("{\"k\":1}");
            assertThat(row.getString(13)).isEqualTo("{\"a\":\"b\"}");
            assertThat(row.getString(14)).isEqualTo("2024-01-02 03:04:05.123456");
            assertThat(row.getObject(15, Instant.class)).isEqualTo("2024-01-02T02:04:05Z");
            assertThat(row.getBytes(16)).containsExactly(0, 255);
        }
    }

    @ParameterizedTest
    @EnumSource
    void describesATable(Protocol protocol) throws SQLException {
        try (StandInSession session = StandInSession.open(protocol)) {
            String name = "`spark_catalog`.`default`.`" + table + "`";
            session.update("CREATE TABLE IF NOT EXISTS " + name
                    + " (`Id` BIGINT NOT NULL, n DECIMAL(5,2)) TBLPROPERTIES ('owned.by' = 'test')");

            assertThat(session.update("INSERT INTO " + name + " VALUES (1, 1.5), (2, NULL)"))
                    .isEqualTo(2);
            assertThat(session.rows("DESCRIBE TABLE " + name)).containsExactly("Id|bigint|null", "n|decimal(5,2)|null");
            assertThat(session.rows("DESCRIBE DETAIL " + name).get(0))
                    .matches("delta\\|[-0-9a-f]{36}\\|.*\"owned.by\":\"test\".*");
            assertThat(session.rows("SELECT column_name, is_nullable FROM `spark_catalog`.information_schema.columns"
                            + " WHERE table_schema = 'default' AND table_name = '" + table + "'"))
                    .containsExactly("Id|NO", "n|YES");
            String listed = "SELECT table_schema FROM information_schema.tables WHERE table_name = '" + table + "'";
            assertThat(session.rows(listed)).containsExactly("default");

            session.update("DROP TABLE " + name);
            assertThat(session.rows(listed)).isEmpty();
        }
    }

    @Test
    void showsEachChangeAtOnce() throws SQLException {
        try (StandInSession session = StandInSession.open(Protocol.THRIFT)) {
            session.update("CREATE TABLE " + table + " AS SELECT * FROM VALUES (1, 'a'), (2, 'b') AS v(id, text)");

            assertThat(session.update("MERGE INTO " + table
                            + " t USING (FROM VALUES (2, 'c'), (3, 'd') AS v(id, text) SELECT *) s"
                            + " ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"))
                    .isEqualTo(2);
            assertThat(session.rows("SELECT * FROM " + table)).containsExactlyInAnyOrder("1|a", "2|c", "3|d");
            assertThat(session.update("INSERT OVERWRITE " + table + " VALUES (4, 'e')"))
                    .isEqualTo(1);
            assertThat(session.rows("SELECT * FROM " + table)).containsExactly("4|e");
            assertThat(session.rows("SELECT count(*) FROM " + table + " VERSION AS OF 0"))
                    .containsExactly("2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesWhatIsMissing(Protocol protocol) throws SQLException {
        try (StandInSession session = StandInSession.open(protocol)) {
            for (String verb :
                    new String[] {"DESCRIBE DETAIL", "DESCRIBE TABLE", "DESCRIBE HISTORY", "SELECT * FROM"}) {
                assertFails(() -> session.rows(verb + " spark_catalog.default.no"), "42P01", "TABLE_OR_VIEW_NOT_FOUND");
                assertFails(() -> session.rows(verb + " spark_catalog.no.no"), "42P01", "TABLE_OR_VIEW_NOT_FOUND");
            }
            assertFails(() -> session.update("CREATE TABLE spark_catalog.no.t (a INT)"), "42704", "SCHEMA_NOT_FOUND");
            assertFails(() -> session.update("CREATE TABLE no.default.t (a INT)"), "42704", "Catalog 'no'");
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesASessionThatItHasForgotten(Protocol protocol) throws SQLException {
        try (StandInSession session = StandInSession.open(protocol)) {
            standIn.forgetSessions();

            assertThatThrownBy(() -> session.rows("SELECT 1"))
                    .hasMessageMatching("(?is).*(Invalid Session|The session).*");
        }
    }

    @ParameterizedTest
    @EnumSource
    void losesRepliesBeforeOrAfterTheCommit(Protocol protocol) throws SQLException {
        try (StandInSession session = StandInSession.open(protocol)) {
            session.update("CREATE TABLE " + table + " (a STRING)");
            String insert = "INSERT INTO " + table + " VALUES ";
            standIn.inject("never", Fault.drop(BEFORE_COMMIT));
            standIn.inject("once", Fault.drop(AFTER_COMMIT));
            standIn.inject("twice", Fault.unavailableWithRetryAfter(AFTER_COMMIT));

            assertThatThrownBy(() -> session.update(insert + "('never')")).hasStackTraceContaining("failed to respond");
            assertThatThrownBy(() -> session.update(insert + "('once')")).hasStackTraceContaining("failed to respond");
            assertThat(session.update(insert + "('twice')")).isEqualTo(1);

            assertThat(session.rows("SELECT * FROM " + table)).containsExactlyInAnyOrder("once", "twice", "twice");
            assertThat(standIn.statements())
                    .filteredOn(sql -> sql.startsWith(insert))
                    .hasSize(4);
        }
    }

    @Test
    void failsOnlyAsOftenAsOrdered() throws SQLException {
        try (StandInSession session = StandInSession.open(Protocol.THRIFT)) {
            StandIn.Injection denied = standIn.inject("^select 1", 2, Fault.fail("42501", "[PERMISSION_DENIED] No."));
            standIn.inject("^select 1", Fault.unavailable(BEFORE_START));

            assertThat(session.rows("SELECT 2")).containsExactly("2");
            assertFails(() -> session.rows("SELECT 1"), "42501", "PERMISSION_DENIED");
            assertFails(() -> session.rows("SELECT 1"), "42501", "PERMISSION_DENIED");
            assertThatThrownBy(() -> session.rows("SELECT 1")).hasStackTraceContaining("503");
            assertThat(session.rows("SELECT 1")).containsExactly("1");
            assertThat(denied.hits()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void finishesAStatementThatItsClientGaveUp(Protocol protocol) throws SQLException {
        StandIn.Injection held = standIn.inject("^CREATE", Fault.hold(BEFORE_START));
        try (StandInSession session = StandInSession.open(protocol);
                Statement statement = session.connection().createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute("CREATE SCHEMA " + table))
                    .isInstanceOf(SQLTimeoutException.class);
        }
        try (StandInSession session = StandInSession.open(protocol)) {
            assertThat(session.rows("SHOW SCHEMAS")).doesNotContain(table);
            held.release();
            assertThat(session.rows("SHOW SCHEMAS")).contains(table);
        }
    }

    @ParameterizedTest
    @EnumSource
    void isWaitedForWhileItWakes(Protocol protocol) throws SQLException {
        standIn.asleepForRequests(2);

        try (StandInSession session = StandInSession.open(protocol)) {
            assertThat(session.rows("SELECT 1")).containsExactly("1");
        }
        assertThat(standIn.statements()).containsExactly("SELECT 1");
    }

    @Test
    void turnsAwayAClientThatWillNotWait() {
        standIn.asleepForRequests(1);

        assertThatThrownBy(() -> StandInSession.open(standIn.url(Protocol.THRIFT) + ";TemporarilyUnavailableRetry=0"))
                .hasStackTraceContaining("503");
    }

    static void assertFails(ThrowingCallable statement, String sqlState, String text) {
        assertThatThrownBy(statement)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getSQLState()).isEqualTo(sqlState));
    }
}
