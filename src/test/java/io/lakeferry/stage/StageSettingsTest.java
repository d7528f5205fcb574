package io.lakeferry.stage;

import static io.lakeferry.stage.StageUnderTest.open;
import static io.lakeferry.stage.StageUnderTest.settings;
import static io.lakeferry.stage.StageUnderTest.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.azure.AzureAccount;
import io.lakeferry.azure.AzureClients;
import io.lakeferry.azure.AzureLogin;
import io.lakeferry.failure.Finding;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.Options;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Nothing here sends a request. */
class StageSettingsTest {
    private static final String KEY = "c2V0dGluZ3MtdGVzdC1rZXk=";
    private static final String SAS = "sv=2024-11-04&sr=c&sp=rwdl&se=2099-01-01&sig=c2ln%2Bbg%3D";
    private static final Map<String, String> ADDRESS = Map.of("account", "acme", "container", "loads");
    private static final Map<String, String> BY_KEY = with(ADDRESS, "key", KEY);
    private static final Map<String, String> BY_SECRET =
            with(ADDRESS, "tenantId", "acme.example", "clientId", "app", "clientSecret", "settings-test-secret");
    private static final Map<String, String> AKS = Map.of(
            "AZURE_TENANT_ID", "aks-tenant",
            "AZURE_CLIENT_ID", "aks-app",
            "AZURE_FEDERATED_TOKEN_FILE", "token",
            "AZURE_AUTHORITY_HOST", "https://login.example/");

    static Stream<String> azureKeys() {
        return Options.of(new StageSettings()).stream()
                .filter(option -> option.field().getType() == String.class)
                .map(Options.Option::name);
    }

    @ParameterizedTest
    @MethodSource("azureKeys")
    void anyAzureKeyRulesOutTheFolderEvenWhenEmpty(String key) {
        assertThat(settings(Map.of(key, ""), Map.of()).isAzure()).isTrue();
        assertThatThrownBy(() -> open(Map.of(key, "")))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining("stage.account");
    }

    @Test
    void neitherKeepNorAPodsIdentityMakesItAzure() {
        StageSettings settings = settings(Map.of("keep", "true"), AKS);

        assertThat(settings.isAzure()).isFalse();
        assertThat(settings.keep()).isTrue();
        assertThat(new StageSettings().keep()).isFalse();
    }

    @Test
    void namesEveryMissingKey() {
        assertThat(missing(Map.of()))
                .containsExactly("stage.account", "stage.container", "one of stage.key, stage.sas or stage.clientId");
        assertThat(missing(with(ADDRESS, "clientId", "app")))
                .containsExactly("stage.tenantId", "one of stage.clientSecret or stage.federatedTokenFile");
        assertThat(missing(with(BY_KEY, "proxyUser", "ann"))).containsExactly("stage.proxy", "stage.proxyPassword");
        assertThat(missing(with(BY_SECRET, "endpointSuffix", "stack.example"))).containsExactly("stage.authorityHost");
        assertThat(missing(BY_KEY)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "core.windows.net, login.microsoftonline.com",
        "core.usgovcloudapi.net, login.microsoftonline.us",
        "core.chinacloudapi.cn, login.chinacloudapi.cn"
    })
    void theSuffixChoosesEveryHost(String suffix, String authority) {
        Map<String, String> values = with(BY_SECRET, "endpointSuffix", suffix);
        AzureAccount account = settings(values, Map.of()).resolve().account();

        assertThat(AzureClients.blobService(account).getAccountUrl()).isEqualTo("https://acme.blob." + suffix);
        assertThat(((AzureLogin.Entra) account.login()).application().authority())
                .hasHost(authority);
        assertThat(open(values).location()).isEqualTo("abfss://loads@acme.dfs." + suffix + "/lakeferry/");
    }

    @Test
    void settingsComeBeforeWhatAksInjects() {
        AzureLogin injected = settings(with(ADDRESS, "clientId", "mine"), AKS)
                .resolve()
                .account()
                .login();

        assertThat(((AzureLogin.WorkloadIdentity) injected).application())
                .isEqualTo(new AzureLogin.Application(URI.create("https://login.example"), "aks-tenant", "mine"));
        assertThat(settings(BY_KEY, AKS).resolve().account().login()).isInstanceOf(AzureLogin.AccountKey.class);
        assertThat(settings(BY_SECRET, AKS).resolve().account().login())
                .isInstanceOf(AzureLogin.ServicePrincipal.class);
    }

    @Test
    void aSasUrlIsAWholeConfiguration() {
        Stage container = open(Map.of("sas", "https://acme.blob.core.usgovcloudapi.net/loads?" + SAS));
        Stage directory = open(Map.of("sas", "https://acme.dfs.core.windows.net/loads/in/erp?" + SAS));

        assertThat(container.location()).isEqualTo("abfss://loads@acme.dfs.core.usgovcloudapi.net/lakeferry/");
        assertThat(container.sas()).isEqualTo(SAS);
        assertThat(directory.location()).isEqualTo("abfss://loads@acme.dfs.core.windows.net/in/erp/");
    }

    @ParameterizedTest
    @CsvSource({
        "account, other, stage.account is not valid",
        "container, other, stage.container is not valid",
        "endpointSuffix, core.chinacloudapi.cn, stage.endpointSuffix is not valid",
        "path, out, it must lie in in/erp"
    })
    void refusesWhatContradictsASasUrl(String key, String value, String words) {
        assertThatThrownBy(
                        () -> open(Map.of("sas", "https://acme.dfs.core.windows.net/loads/in/erp?" + SAS, key, value)))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource({
        "account, Acme-Ltd",
        "container, loads/inner",
        "path, a/../b",
        "path, it's here",
        "key, AccountName=acme;AccountKey=c2VjcmV0",
        "endpoint, acme.example",
        "endpoint, http://127.0.0.1:10000",
        "endpoint, https://acme.blob.core.windows.net/loads",
        "endpoint, https://acme.dfs.core.windows.net",
        "endpoint, https://acme.example/?sig=pasted",
        "endpointSuffix, blob.core.windows.net",
        "proxy, proxy.example",
        "proxy, proxy.example:99999",
        "proxy, socks5://proxy.example:1080",
        "proxy, http://ann:pasted-password@proxy.example:3128",
        "sasLifetime, 7d",
        "sasLifetime, 1m"
    })
    void refusesAMalformedValueWithoutShowingIt(String key, String value) {
        assertThatThrownBy(() -> open(with(BY_KEY, key, value)))
                .isInstanceOf(UsageFailure.class)
                .hasMessageStartingWith("stage." + key + " is not valid: use ")
                .hasMessageNotContaining(value);
    }

    @ParameterizedTest
    @CsvSource({
        "key, " + KEY + ", stage.key and stage.clientId are two ways",
        "sas, " + SAS + ", stage.sas and stage.clientId are two ways",
        "federatedTokenFile, token, stage.clientSecret and stage.federatedTokenFile are two ways",
        "endpoint, http://127.0.0.1:10000/acme, use https",
        "authorityHost, http://login.example, use an https URL",
        "tenantId, a/b, stage.tenantId is not valid"
    })
    void refusesWhatDoesNotGoWithAServicePrincipal(String key, String value, String words) {
        assertThatThrownBy(() -> open(with(BY_SECRET, key, value)))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining(words);
    }

    @Test
    void signsAShortLivedSasThatOnlyReadsAndLists() {
        Clock noon = Clock.fixed(Instant.parse("2030-01-01T12:00:00Z"), ZoneOffset.ofHours(5));

        String sas = new BlobStage(
                        settings(with(BY_KEY, "key", KEY + "\n"), Map.of()).resolve(), noon)
                .sas();

        assertThat(sas.split("&", -1))
                .contains("sp=rl", "sr=c", "spr=https", "st=2030-01-01T11%3A45%3A00Z", "se=2030-01-01T14%3A00%3A00Z");
    }

    @Test
    void saysHowTheStageAndTheWarehouseGetIn() {
        Stage signing = open(with(BY_KEY, "proxy", "http://proxy.example:3128/"));
        Stage external = open(with(BY_SECRET, "externalLocation", "true"));

        assertThat(signing.usesSas()).isTrue();
        assertThat(signing.describeAccess().toString())
                .contains(
                        "through the proxy proxy.example:3128 with the account key", "read and list, for 120 minutes");
        assertThat(external.usesSas()).isFalse();
        assertThat(external.describeAccess().toString()).contains("the service principal app", "carries no SAS");
        assertThat(open(with(BY_KEY, "endpoint", "http://127.0.0.1:10000/acme/"))
                        .describeAccess())
                .anyMatch(finding -> finding.level() == Finding.Level.WARNING
                        && finding.text().contains("not encrypted"));
    }

    @Test
    void copyReadsABlobWhereItLiesOnlyIfItsCredentialCoversTheContainer() {
        String container = "abfss://loads@acme.dfs.core.windows.net/";
        String blob = container + "in/a b.csv";
        Map<String, String> external = with(BY_KEY, "externalLocation", "true");
        Map<String, String> directorySas = with(ADDRESS, "sas", SAS.replace("sr=c", "sr=d&sdd=1"));

        assertThat(open(BY_KEY).containerLocation()).isEqualTo(container);
        assertThat(List.of(BY_KEY, BY_SECRET, with(ADDRESS, "sas", SAS), with(external, "path", "/")))
                .allSatisfy(values -> assertThat(open(values).inContainer(blob)).contains("in/a b.csv"));
        assertThat(List.of(external, directorySas, with(BY_KEY, "container", "load"), Map.<String, String>of()))
                .allSatisfy(values -> assertThat(open(values).inContainer(blob)).isEmpty());
    }

    private static List<String> missing(Map<String, String> values) {
        return settings(values, Map.of()).missing();
    }
}
