package io.lakeferry.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.settings.Options;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatabricksUrlTest {
    private static final String CLUSTER =
            "jdbc:databricks://adb-1.2.azuredatabricks.net:443/default;transportMode=http;"
                    + "ssl=1;httpPath=sql/protocolv1/o/1/0101-abc;AuthMech=3;UID=token;PWD=<personal-access-token>";

    private static WarehouseSettings settings(Map<String, String> values) {
        return Options.bind(new WarehouseSettings(), values);
    }

    @Test
    void thePastedPlaceholderGivesWayToTheTokenWhichStaysOutOfTheUrl() {
        DatabricksUrl url = DatabricksUrl.parse(CLUSTER).completed(settings(Map.of("token", "dapi;=123")));

        assertThat(url.secrets()).isEqualTo(Map.of("PWD", "dapi;=123"));
        assertThat(url.jdbcUrl())
                .contains("httpPath=sql/protocolv1/o/1/0101-abc")
                .doesNotContain("PWD");
        assertThat(url.description()).isEqualTo("Databricks adb-1.2.azuredatabricks.net/default");
        assertThat(settings(Map.of("url", CLUSTER)).missing())
                .singleElement()
                .asString()
                .contains("warehouse.token");
    }

    @Test
    void theUrlCannotTurnTelemetryLoggingOrLooseCastsOn() {
        String pasted =
                CLUSTER + ";enabletelemetry=1;FORCEENABLETELEMETRY=1;loglevel=6;ansi_mode=false;PWD=dapi-in-url";

        assertThat(DatabricksUrl.parse(pasted).completed(settings(Map.of())).jdbcUrl())
                .contains(";enabletelemetry=0", "FORCEENABLETELEMETRY=0", "telemetryLogLevel=OFF", ";loglevel=0")
                .contains("ansi_mode=true", "TIMEZONE=UTC")
                .doesNotContain("dapi-in-url");
    }

    @Test
    void clientCredentialsReplaceThePastedLogin() {
        DatabricksUrl url = DatabricksUrl.parse(CLUSTER)
                .completed(settings(Map.of("clientId", "app", "clientSecret", "oauth-secret")));

        assertThat(url.jdbcUrl())
                .contains("AuthMech=11", "Auth_Flow=1", "OAuth2ClientId=app")
                .doesNotContain("UID=");
        assertThat(url.secrets()).isEqualTo(Map.of("OAuth2Secret", "oauth-secret"));
    }

    @Test
    void anotherUrlIsRefusedWithoutBeingShown() {
        assertThatThrownBy(() -> DatabricksUrl.parse("https://user:hunter22@host/sql"))
                .hasMessageContaining("httpPath")
                .hasMessageNotContaining("hunter22");
    }
}
