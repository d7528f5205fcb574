package io.lakeferry.source.inbox;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceConsumer;
import io.lakeferry.source.SourceEndpoint;
import java.time.Duration;
import org.apache.camel.Category;
import org.apache.camel.Component;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Registry;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;

/** New files in a folder. */
@UriEndpoint(scheme = "inbox", title = "Inbox", syntax = "inbox:path", consumerOnly = true, category = Category.FILE)
public final class InboxEndpoint extends DefaultEndpoint implements SourceEndpoint {
    @UriPath(description = "A file, a folder, or a glob such as in/orders_*.csv.")
    private final String path;

    @UriParam
    private final InboxOptions options;

    InboxEndpoint(String uri, Component component, String path, InboxOptions options) {
        super(uri, component);
        if (path.isBlank() || path.contains("://")) {
            throw new UsageFailure("inbox: takes the path of a local file or folder, or a glob such as in/*.csv.");
        }
        this.path = path;
        this.options = options;
    }

    @Override
    public Source source() {
        return folder(options.settle);
    }

    @Override
    public Source sourceNow() {
        return folder(Duration.ZERO);
    }

    private Source folder(Duration settle) {
        Registry registry = getCamelContext().getRegistry();
        return new Folder(
                registry.mandatoryFindSingleByType(Settings.class).directory(),
                path,
                settle,
                registry.mandatoryFindSingleByType(StopSignal.class));
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        Consumer consumer = new SourceConsumer(this, processor, options.schedule);
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public Producer createProducer() {
        throw new UsageFailure("inbox: is a source. Use it in from:, not in to:.");
    }
}
