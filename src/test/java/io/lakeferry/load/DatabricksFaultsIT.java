package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.testing.Azurite;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Fault;
import io.lakeferry.testing.Fault.Moment;
import io.lakeferry.testing.Outcome;
import io.lakeferry.testing.Site;
import io.lakeferry.testing.StandIn;
import io.lakeferry.testing.StandIn.Protocol;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults of the warehouse and the stage: each ends with every row once, or with a clear error and no secret. */
class DatabricksFaultsIT {
    private final StandIn standIn = StandIn.shared();

    @TempDir
    Path directory;

    private Desk desk;

    private void start(Protocol protocol) {
        desk = new Desk(directory, Site.standIn(protocol));
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n");
    }

    @AfterEach
    void releaseWhatIsHeld() {
        standIn.reset();
    }

    private String copyIntoTarget() {
        return "^COPY INTO \\S*" + desk.table();
    }

    private void assertEachRowOnce() {
        assertThat(desk.ids()).containsExactly("1", "2");
        assertThat(desk.site().staged()).isEmpty();
    }

    static Stream<Arguments> passingFaults() {
        return Stream.of(Protocol.values())
                .flatMap(protocol -> Stream.of(
                                Fault.drop(Moment.BEFORE_COMMIT),
                                Fault.drop(Moment.AFTER_COMMIT),
                                Fault.unavailable(Moment.BEFORE_START),
                                Fault.unavailable(Moment.AFTER_COMMIT),
                                Fault.unavailableWithRetryAfter(Moment.AFTER_COMMIT))
                        .map(fault -> Arguments.of(protocol, fault)));
    }

    @ParameterizedTest
    @MethodSource("passingFaults")
    void ridesOutALostReplyToEitherCopy(Protocol protocol, Fault fault) {
        start(protocol);
        StandIn.Injection atTarget = standIn.inject(copyIntoTarget(), fault);
        StandIn.Injection atHistory = standIn.inject("^COPY INTO \\S*lakeferry_history", fault);

        assertNoSecret(desk.load("in").ok("Loaded 1 file, 2 rows"));

        assertThat(List.of(atTarget.hits(), atHistory.hits())).containsOnly(1);
        assertEachRowOnce();
        assertThat(desk.rows("SELECT count(*) FROM lakeferry_history WHERE table_name LIKE '%$t'"))
                .containsExactly("1");
    }

    @Test
    void waitsForItsOwnCopyThatOutlivedTheConnection() {
        start(Protocol.THRIFT);
        StandIn.Injection held = standIn.inject(copyIntoTarget(), Fault.dropAndHold(Moment.BEFORE_COMMIT));
        CompletableFuture<Outcome> load = CompletableFuture.supplyAsync(() -> desk.load("in"));
        held.awaitHeld();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> standIn.statements().stream()
                                .filter(Pattern.compile(copyIntoTarget()).asPredicate())
                                .count()
                        > 2);
        held.release();

        load.join().ok("COPY_INTO_DUPLICATED_FILES");
        assertEachRowOnce();
    }

    @ParameterizedTest
    @EnumSource
    void waitsForASleepingWarehouseAndOpensANewSessionForAForgottenOne(Protocol protocol) {
        start(protocol);
        standIn.asleepFor(Duration.ofSeconds(2));

        Interrupted.load(desk, Map.of(), "before copy 1", standIn::forgetSessions);

        assertEachRowOnce();
    }

    @Test
    void aWrongCountStopsTheLoadAndKeepsTheBlobs() {
        start(Protocol.SEA);
        standIn.inject(copyIntoTarget(), Fault.miscount(1));

        desk.load("in").failed("COPY reported 1 row where 2 were staged", "retry --landed");
        assertThat(desk.site().staged()).hasSize(2);

        // The table itself shows both rows under the batch's id, so the repeat needs no answer.
        desk.run("retry").ok();
        assertEachRowOnce();
    }

    @Test
    void asksWhenNothingShowsWhetherABatchLanded() {
        start(Protocol.THRIFT);
        desk.sql("CREATE TABLE $t (id BIGINT, v STRING)");
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        Blobs.deleteParts(desk);
        // Whether Databricks minds a missing file that it has loaded before is not documented.
        standIn.inject(copyIntoTarget(), 3, Fault.fail("42K03", "[PATH_NOT_FOUND] Path does not exist."));

        desk.load("in").failed("It is unclear whether batch 1", "DESCRIBE HISTORY");
        desk.run("retry").failed("retry --landed");
        desk.runTyping("yes\n", "retry").ok("Are all its rows in the table?");

        assertEachRowOnce();
    }

    @Test
    void loadsTheFilesAgainWhenTheUserSaysThatABatchDidNotLand() {
        start(Protocol.THRIFT);
        Interrupted.load(desk, Map.of(), "after copy 1", Interrupted.CRASH);
        desk.sql("DELETE FROM $t");

        desk.load("in").failed("COPY reported 0 rows", "_batch_id");
        desk.run("retry", desk.table(), "--not-landed").ok();

        assertEachRowOnce();
    }

    @ParameterizedTest
    @EnumSource
    void aFileThatBreaksAConstraintFailsAlone(Protocol protocol) throws IOException {
        start(protocol);
        desk.sql("CREATE TABLE $t (id BIGINT, v STRING)");
        desk.sql("ALTER TABLE $t ADD CONSTRAINT small CHECK (id < 10)");
        desk.write("in/[PATH_NOT_FOUND].csv", "id,v\n11,x\n");

        assertNoSecret(desk.load("in").failed("[PATH_NOT_FOUND].csv was refused", "CHECK constraint small"));

        assertEachRowOnce();
        assertNoSecretInLedger();
    }

    @ParameterizedTest
    @EnumSource
    void aMissingGrantKeepsTheBatchAndShowsNoSecretEvenInStackTraces(Protocol protocol) throws IOException {
        start(protocol);
        standIn.inject(copyIntoTarget(), Fault.fail("42501", "[PERMISSION_DENIED] User does not have MODIFY."));

        Outcome denied = desk.run("load", "in", "--table", desk.table(), "--debug");

        assertThat(denied.code()).isEqualTo(1);
        assertThat(denied.text()).contains("SELECT and MODIFY", "Caused by", "\tat ");
        assertNoSecret(denied);
        assertNoSecretInLedger();
        desk.load("in").ok("Finishing batch 1");
        assertEachRowOnce();
    }

    @Test
    void aBatchThatFailsForAnUnknownReasonCanBeGivenUp() {
        start(Protocol.THRIFT);
        standIn.inject(copyIntoTarget(), 2, Fault.fail("0A000", "[COPY_INTO_UNSUPPORTED_FEATURE] Never."));

        desk.load("in").failed("COPY_INTO_UNSUPPORTED_FEATURE", "retry --restage");
        desk.run("retry", "--restage").ok("Loaded 1 file");

        assertEachRowOnce();
    }

    @Test
    void loadsWhereThereIsNoInformationSchema() {
        start(Protocol.THRIFT);
        standIn.inject("information_schema", 9, Fault.fail("42P01", "[TABLE_OR_VIEW_NOT_FOUND] columns"));

        desk.load("in").ok("Created table");

        assertEachRowOnce();
    }

    @Test
    void aFailedLookupIsNotTakenForAnAbsentTable() {
        start(Protocol.SEA);
        desk.load("in").ok();
        standIn.reset();
        standIn.inject("^DESCRIBE DETAIL", Fault.fail("42501", "[INSUFFICIENT_PERMISSIONS] No USE SCHEMA."));

        desk.withNewLedger().load("in").failed("INSUFFICIENT_PERMISSIONS");

        assertThat(standIn.statements()).noneMatch(sql -> sql.matches("(?s)(CREATE|COPY).*"));
    }

    @ParameterizedTest
    @EnumSource
    void aWrongTokenIsNamed(Protocol protocol) {
        start(protocol);
        Desk wrong = desk.with("WAREHOUSE_TOKEN", "dapi-planted-wrong-token");

        wrong.load("in").failed("refused the login", "warehouse.token");
        wrong.run("check").failed("failed  warehouse");

        assertThat(wrong.run("load", "in", "--table", "t", "--debug").text()).doesNotContain("planted");
        assertThat(desk.site().staged()).isEmpty();
    }

    @Test
    void anExpiredSasOrAMissingContainerIsNamedAndNothingIsLost() {
        start(Protocol.THRIFT);
        String expired = Azurite.shared()
                .sas(desk.site().container(), "rcwdl", Instant.now().minus(Duration.ofHours(1)));

        Outcome late = desk.with("STAGE_KEY", null)
                .with("STAGE_SAS", expired)
                .load("in")
                .failed("expired");
        desk.with("STAGE_CONTAINER", "no-such-container").load("in").failed("no-such-container");

        assertThat(late.text()).doesNotContain(expired.replaceFirst(".*sig=", ""));
        desk.load("in").ok();
        assertEachRowOnce();
    }

    /** Storage's errors have no class, by which the server's words are otherwise found among the driver's. */
    @ParameterizedTest
    @EnumSource
    void aSasThatExpiresBeforeTheCopyIsToldInTheServersWords(Protocol protocol) {
        start(protocol);
        String words = "Operation failed: \"Server failed to authenticate the request.\", 403, HEAD";
        standIn.inject(copyIntoTarget(), Fault.fail("42000", words));

        desk.load("in").failed("Databricks: " + words + " The warehouse cannot read the stage.");
    }

    @Test
    void checkShowsThatTheWarehouseCannotReadTheStageAndLeavesNothing() {
        start(Protocol.SEA);

        desk.with("STAGE_EXTERNAL_LOCATION", "true")
                .run("check")
                .failed("ok      stage: Uploaded", "failed  copy", "cannot read the stage");

        assertThat(desk.site().staged()).isEmpty();
        assertThat(desk.rows("SHOW TABLES LIKE 'lakeferry_probe*'")).isEmpty();
    }

    private void assertNoSecret(Outcome outcome) {
        assertNoSecret(outcome.text());
    }

    private void assertNoSecretInLedger() throws IOException {
        assertNoSecret(Files.readString(directory.resolve(".lakeferry/ledger.db"), StandardCharsets.ISO_8859_1));
    }

    /** The signatures are the very ones that the stand-in received. */
    private void assertNoSecret(String text) {
        List<String> signatures = standIn.statements().stream()
                .map(Pattern.compile("sig=([^&']{20})")::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1))
                .toList();
        assertThat(signatures).isNotEmpty();
        assertThat(text)
                .doesNotContain(signatures)
                .doesNotContain(standIn.token(), Azurite.shared().key());
    }
}
