package io.lakeferry.load;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.table.TableName;
import org.apache.camel.Category;
import org.apache.camel.Component;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;

/** Loads what reaches it, and returns only after the commit, so that any source can acknowledge safely. */
@UriEndpoint(
        scheme = "lakeferry",
        title = "Lakeferry",
        syntax = "lakeferry:table",
        producerOnly = true,
        category = Category.DATABASE)
public final class LakeferryEndpoint extends DefaultEndpoint {
    @UriPath(description = "The target, as [[catalog.]schema.]table.")
    private final TableName table;

    @UriParam
    private final LoadOptions options;

    LakeferryEndpoint(String uri, Component component, TableName table, LoadOptions options) {
        super(uri, component);
        this.table = table;
        this.options = options;
    }

    public TableName table() {
        return table;
    }

    public LoadOptions options() {
        return options;
    }

    @Override
    public Producer createProducer() {
        return new LakeferryProducer(this, getCamelContext().getRegistry().mandatoryFindSingleByType(Loader.class));
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        throw new UsageFailure("lakeferry: is a target. Use it in to:, not in from:.");
    }
}
