package io.lakeferry.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.Secrets;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.OptionsComponent.Address;
import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.spi.UriParam;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    static final class Holder {
        @UriParam(description = "A text.")
        String hostName;

        @UriParam(description = "A secret.", secret = true)
        String key;

        @UriParam(description = "A time.")
        Duration pause = Duration.ofSeconds(1);

        @UriParam(description = "A map.", multiValue = true)
        final Map<String, String> extra = new TreeMap<>();
    }

    @TempDir
    Path directory;

    private Holder bind(String properties, Map<String, String> environment) {
        Desk.embedded(directory).write(Settings.FILE, properties);
        return Settings.read(directory, environment).bind("x.", new Holder());
    }

    @Test
    void theEnvironmentBeatsMountedSecretsWhichBeatTheFile() {
        Desk.embedded(directory).write("mounted/x.key", "mounted-key-value\n");
        String file = "x.key=file-key-value\nx.hostName=Fähre \nx.pause=5m\nx.extra.a=b\n";

        Holder fromFile = bind(file, Map.of("X_KEY", " "));
        assertThat(fromFile.key).isEqualTo("file-key-value");
        assertThat(fromFile.hostName).isEqualTo("Fähre");
        assertThat(fromFile.pause).isEqualTo(Duration.ofMinutes(5));
        assertThat(fromFile.extra).isEqualTo(Map.of("a", "b"));
        assertThat(bind(file, Map.of("LAKEFERRY_SECRETS", "mounted")).key).isEqualTo("mounted-key-value");
        assertThat(bind(file, Map.of("LAKEFERRY_SECRETS", "mounted", "X_KEY", "variable-key-value")).key)
                .isEqualTo("variable-key-value");
        assertThat(bind(file, Map.of("X_HOST_NAME", "one")).hostName).isEqualTo("one");
        assertThat(Secrets.scrub("it was mounted-key-value")).isEqualTo("it was ***");
    }

    @Test
    void placeholdersResolveAsInCamel() {
        assertThat(bind("base=h\nx.hostName={{base}}-{{env:PATH}}", Map.of()).hostName)
                .isEqualTo("h-" + System.getenv("PATH"));
        assertThatThrownBy(() -> bind("x.key={{env:LAKEFERRY_TEST_UNSET}}", Map.of()))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining("x.key refers to {{env:LAKEFERRY_TEST_UNSET}}");
    }

    @Test
    void wrongKeysAndValuesSayWhatIsRight() {
        assertThatThrownBy(() -> bind("x.host-name=h", Map.of())).hasMessageEndingWith("Did you mean x.hostName?");
        assertThatThrownBy(() -> bind("y.hostName=h", Map.of())).hasMessageEndingWith("Did you mean x.hostName?");
        assertThatThrownBy(() -> bind("x.colour=red", Map.of())).hasMessageContaining("hostName, key, pause");
        assertThatThrownBy(() -> bind("x.pause=30", Map.of())).hasMessageContainingAll("x.pause=30", "30s");
        assertThatThrownBy(() -> bind("", Map.of("LAKEFERRY_SECRETS", "nowhere")))
                .hasMessageContaining("lakeferry.secrets");
    }

    @Test
    void anEndpointsPathAndOptionsAreTakenAsWritten() {
        assertThat(Address.parse("inbox:///in/a?.csv?delimiter=&&x.y=a+b%20#&p=RAW(a&b=c)&empty="))
                .isEqualTo(new Address(
                        "inbox", "/in/a?.csv", Map.of("delimiter", "&", "x.y", "a+b%20#", "p", "a&b=c", "empty", "")));
    }
}
