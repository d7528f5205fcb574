package io.lakeferry.source.inbox;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.settings.OptionsComponent.Address;
import io.lakeferry.settings.Settings;
import io.lakeferry.stage.StageSettings;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/** Makes endpoints in a Camel that never starts. */
record Inboxes(CamelContext context) {
    static Inboxes in(Path directory, Map<String, String> environment) {
        Settings settings = Settings.read(directory, environment);
        CamelContext context = new DefaultCamelContext();
        context.getPropertiesComponent().addOverrideProperty("lakeferry.embedded", "false");
        context.getRegistry().bind("settings", settings);
        context.getRegistry().bind("stop", new StopSignal());
        context.getRegistry().bind("stage", (StageFolder)
                () -> settings.bind("stage.", new StageSettings()).blobFolder());
        return new Inboxes(context);
    }

    InboxEndpoint endpoint(String pathAndOptions) {
        String uri = "inbox:" + pathAndOptions;
        return context.getComponent("inbox", InboxComponent.class).endpoint(uri, Address.parse(uri));
    }
}
