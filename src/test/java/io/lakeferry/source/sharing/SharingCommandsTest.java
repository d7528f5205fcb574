package io.lakeferry.source.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.sharing.client.Profile;
import io.lakeferry.source.sharing.client.SharingClient;
import io.lakeferry.testing.DeltaFolder;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.SharingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharingCommandsTest {
    private static final String ORDERS = "delta-sharing:acme.sales.orders?profile=config.share";

    @TempDir
    static Path tables;

    private static Path orders;

    private final SharingServer server = new SharingServer();
    private Desk desk;

    @BeforeAll
    static void writeTable() {
        orders = DeltaFolder.create(tables.resolve("orders"), "OrderId long, region string", "region")
                .append("VALUES (1, 'north'), (2, 'south')")
                .path();
    }

    @BeforeEach
    void share(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        Stream.of("acme.sales.orders", "acme.sales.orders_old", "acme.hr.staff", "other.x.y")
                .forEach(name -> server.share(name, orders));
        server.profile(directory.resolve("config.share"));
    }

    @AfterEach
    void closeServer() {
        server.close();
    }

    @Test
    void sharesListsEveryPage() {
        server.pageSize(1);

        assertThat(desk.run("shares", "config.share").ok().out().lines().map(String::strip))
                .containsExactly(
                        "acme",
                        "acme.hr",
                        "acme.hr.staff",
                        "acme.sales",
                        "acme.sales.orders",
                        "acme.sales.orders_old",
                        "other",
                        "other.x",
                        "other.x.y");
    }

    @Test
    void sharesFailsFast() {
        server.throttle(1, "600");
        desk.run("shares", "config.share").failed("429", "600 s");
        server.failCalls(3, 503);
        desk.run("shares", "config.share").failed("503", "3 times");
    }

    @Test
    void aNamedConnectionHoldsTheLogin() {
        desk.write("application.properties", """
                connection.acme.endpoint=%s
                connection.acme.tokenEndpoint=%s
                connection.acme.clientId=%s
                """.formatted(
                server.endpoint(), server.tokenEndpoint(), server.logins().clientId()));

        desk.with("CONNECTION_ACME_CLIENT_SECRET", server.logins().clientSecret())
                .run("shares", "--set", "connection=acme")
                .ok("acme.hr.staff");
        desk.with("CONNECTION_ACME_CLIENT_SECRET", "not-that-secret")
                .run("shares", "--set", "connection=acme")
                .failed("invalid_client", "clientSecret");
    }

    @Test
    void warnsAheadOfAProfilesExpiry() {
        for (int days : new int[] {3, 30}) {
            desk.write("p.share", """
                    {"shareCredentialsVersion": 1, "endpoint": "%s", "bearerToken": "%s", "expirationTime": "%s"}
                    """.formatted(
                    server.endpoint(), server.logins().token(), Instant.now().plus(Duration.ofDays(days))));

            assertThat(desk.run("shares", "p.share").ok().err().contains("token expires at"))
                    .isEqualTo(days == 3);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"shareCredentialsVersion": 3}                                  | reads 1 and 2
            {"shareCredentialsVersion": 2, "type": "basic"}                 | of type basic
            {"shareCredentialsVersion": 1, "bearerToken": "hush-hush"}      | lacks endpoint
            {"shareCredentialsVersion": 1, "bearerToken": hushhush}         | is not JSON
            """)
    void refusesAProfileThatItCannotUse(String profile, String words) {
        desk.write("p.share", profile);

        assertThat(desk.run("shares", "p.share").misused("p.share", words).text())
                .doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            acme.sales.orders                                            | needs one login
            acme.sales.orders?profile=config.share&token=some-token      | either profile or those
            acme.sales.orders?profile=none.share                         | no such file
            acme.sales.orders?profil=config.share                        | Did you mean profile?
            acme.sales.orders?connection=none                            | connection.none.profile
            acme.sales.orders?profile=config.share&include=a             | is one table
            acme.sales.orders?profile=config.share&downloads=0           | from 1 to 256
            acme.sales.orders?profile=config.share&proxy=127.0.0.1       | http://HOST:PORT
            acme.sales.orders?profile=config.share&timezone=Mars         | timezone=Mars
            acme.sales.ord*?profile=config.share                         | SHARE.SCHEMA.TABLE
            acme.sales?profile=config.share                              | has several tables
            """)
    void refusesWrongOptionsWithoutARequest(String uri, String words) {
        desk.run("preview", "delta-sharing:" + uri).misused(words);

        assertThat(server.traffic().calls()).isEmpty();
    }

    @Test
    void refusesToSendALoginUnencrypted() {
        assertThatThrownBy(() -> new Profile("http://sharing.invalid/", new Profile.Token("some-token", null)))
                .hasMessageContaining("unencrypted");
        assertThatThrownBy(() -> new Profile.OAuth("http://127.0.0.1.invalid/", "id", "some-secret", null))
                .hasMessageContaining("unencrypted");
    }

    @Test
    void aShareIsNotMixedWithFiles() {
        desk.run("load", ORDERS, "a.csv", "--table", "t").misused("stands alone");
    }

    @Test
    void aScopeChoosesAndCoversTheSameTables() {
        SharingClient client = Clients.toLookAround(
                Map.of("profile", "config.share"), Settings.read(desk.directory(), Map.of()), new StopSignal());
        Scope scope = Scope.of("Acme", "ORD*, hr.*", "*_old");

        assertThat(scope.tables(client))
                .extracting(scope::name)
                .containsExactly(List.of("hr", "staff"), List.of("sales", "orders"));
        assertThat(Stream.of(
                                "acme.hr.staff",
                                "acme.sales.orders",
                                "acme.sales.orders_old",
                                "acme.sales.other",
                                "other.hr.staff")
                        .filter(name -> scope.covers("delta-sharing:" + name)))
                .containsExactly("acme.hr.staff", "acme.sales.orders");
        assertThat(Scope.of("my.share.s.*", "", "")).isEqualTo(new Scope("my.share", "s", null, List.of(), List.of()));
    }

    @Test
    void previewShowsRowsWithTheirPartitionValues() {
        desk.run("preview", ORDERS).ok("OrderId", "north", "south");
    }

    @Test
    void guessWritesARouteWithoutItsSecretWhichCheckTestsWithoutADownload() throws IOException {
        desk.run(
                        "guess",
                        "delta-sharing:acme.sales.orders",
                        "-o",
                        "routes/orders.yaml",
                        "--set",
                        "endpoint=" + server.endpoint(),
                        "--set",
                        "token=" + server.logins().token())
                .ok("Set orders.token");
        desk.write("application.properties", "orders.token=" + server.logins().token());

        assertThat(Files.readString(desk.directory().resolve("routes/orders.yaml")))
                .contains("uri: lakeferry:orders", "# mode: append")
                .doesNotContain(server.logins().token(), "types");
        desk.run("check").ok("delta-sharing:acme.sales.orders has 2 columns");
        assertThat(server.traffic().downloads()).isEmpty();
        server.withdraw("acme.sales.orders");
        desk.run("check").failed("404", "shares command");
    }

    @Test
    void aGuessedRouteLoadsTheChosenTablesOfASchema() {
        desk.run("guess", "delta-sharing:acme.sales?profile=config.share&exclude=*_old", "-o", "routes/sales.yaml")
                .ok("sales.*");

        desk.run("check").ok("acme.sales holds 1 table");
        desk.run("run", "--once").ok();

        assertThat(desk.rows("SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'orders%'"))
                .containsExactly("orders");
        assertThat(desk.rows("SELECT OrderId, region FROM sales.orders"))
                .containsExactlyInAnyOrder("1|north", "2|south");
    }

    @Test
    void aLoadByHandCanBeRetriedUnlessItWasGivenASecret() {
        server.storage().failDownloads(1, 503);
        desk.load(ORDERS, "retries=0", "timezone=Asia/Tokyo").failed("503");
        desk.run("retry").ok();
        assertThat(desk.rows("SELECT OrderId FROM $t")).containsExactlyInAnyOrder("1", "2");

        server.storage().failDownloads(1, 503);
        desk.load(
                        "delta-sharing:acme.sales.orders?token="
                                + server.logins().token(),
                        "endpoint=" + server.endpoint(),
                        "retries=0",
                        "fullRefresh=true")
                .failed("503");
        desk.run("retry").failed("secrets are not stored");
    }

    @Test
    void guessCarriesOverAnEmbulkSeed() throws IOException {
        desk.write("seed.yml", """
                in:
                  type: delta_sharing
                  endpoint: %s
                  token: %s
                  share: acme
                  schema: sales
                  table: orders
                  default_timezone: Asia/Tokyo
                  retry_limit: 3
                  retry_initial_wait_msecs: 1500
                  max_retry_wait_msecs: 120000
                  connection_timeout_msecs: 1800000
                  read_timeout_msecs: 60000
                  write_timeout_msecs: 90000
                """.formatted(server.endpoint(), server.logins().token()));

        assertThat(desk.run("guess", "seed.yml", "-o", "routes/orders.yaml")
                        .ok("in.token")
                        .text())
                .doesNotContain("Not carried over");

        assertThat(Files.readString(desk.directory().resolve("routes/orders.yaml")))
                .contains(
                        "timezone: Asia/Tokyo",
                        "retries: 3",
                        "retryWait: 1500ms",
                        "maxRetryWait: 120s",
                        "connectTimeout: 1800s",
                        "readTimeout: 60s",
                        "writeTimeout: 90s",
                        "# mode: append")
                .doesNotContain(server.logins().token());
        desk.write("application.properties", "orders.token=" + server.logins().token());
        desk.run("check").ok("delta-sharing:acme.sales.orders has 2 columns");
    }
}
