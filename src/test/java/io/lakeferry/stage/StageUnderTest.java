package io.lakeferry.stage;

import io.lakeferry.settings.Options;
import io.lakeferry.testing.Azurite;
import io.lakeferry.wiring.LakeferryPlugin;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** A stage with the project's own two routes running, for tests that need settings of their own. */
public record StageUnderTest(Stage stage, StageRoutes routes, CamelContext context) implements AutoCloseable {
    static StageUnderTest start(Stage stage) throws Exception {
        CamelContext context = new DefaultCamelContext();
        addRoutes(context, stage);
        context.start();
        return new StageUnderTest(stage, new StageRoutes(context, stage), context);
    }

    static void addRoutes(CamelContext context, Stage stage) throws Exception {
        // The plugin would bring a stage of its own.
        context.getLifecycleStrategies()
                .removeIf(strategy -> strategy.getClass().getEnclosingClass() == LakeferryPlugin.class);
        context.getPropertiesComponent()
                .addOverrideProperty("lakeferry.embedded", String.valueOf(stage instanceof FolderStage));
        StageRoutes.bind(context, stage);
        PluginHelper.getRoutesLoader(context)
                .loadRoutes(
                        ResourceHelper.resolveResource(context, "file:routes/stage.yaml"),
                        ResourceHelper.resolveResource(context, "file:routes/cleanup.yaml"));
    }

    /** Keys without their prefix. The machine's own environment stays out. */
    static StageSettings settings(Map<String, String> values, Map<String, String> environment) {
        return Options.bind(
                new StageSettings(environment),
                "stage.",
                values.entrySet().stream()
                        .collect(Collectors.toMap(entry -> "stage." + entry.getKey(), Map.Entry::getValue)));
    }

    public static Stage open(Map<String, String> values) {
        return Stages.open(settings(values, Map.of()), Path.of("unused"));
    }

    /** The address of a container, without a login. */
    static Map<String, String> at(Azurite azurite, String container) {
        return Map.of("account", azurite.account(), "endpoint", azurite.endpoint(), "container", container);
    }

    static Map<String, String> with(Map<String, String> values, String... keysAndValues) {
        Map<String, String> all = new HashMap<>(values);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            all.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return all;
    }

    @Override
    public void close() {
        context.stop();
    }
}
