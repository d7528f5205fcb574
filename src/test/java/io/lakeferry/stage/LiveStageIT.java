package io.lakeferry.stage;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.settings.Options;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** The contract on the real account that the STAGE_* environment variables name. */
@Tag("live")
class LiveStageIT extends StageContract {
    private static StageSettings settings;

    @BeforeAll
    static void readSettings() {
        Map<String, String> values = new HashMap<>();
        for (Options.Option option : Options.of(new StageSettings())) {
            String variable =
                    "STAGE_" + option.name().replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
            values.computeIfAbsent(option.name(), name -> System.getenv(variable));
        }
        settings = StageUnderTest.settings(values, System.getenv());
        assertThat(settings.missing())
                .withFailMessage(
                        "The live tests need a storage account. Set STAGE_ACCOUNT, STAGE_CONTAINER and a login such as"
                                + " STAGE_KEY. Missing: %s",
                        settings.missing())
                .isEmpty();
    }

    @Override
    Stage open() {
        return Stages.open(settings, Path.of("unused"));
    }
}
