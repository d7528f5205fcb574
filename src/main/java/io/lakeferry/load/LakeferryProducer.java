package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.source.MessageSource;
import io.lakeferry.source.PollNotes;
import io.lakeferry.source.Source;
import io.lakeferry.warehouse.WarehouseFailure;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.support.DefaultProducer;
import org.apache.camel.support.LRUCacheFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one load for each exchange, and leaves its report as the body. */
final class LakeferryProducer extends DefaultProducer {
    private static final Logger LOG = LoggerFactory.getLogger(LakeferryProducer.class);

    /** Stock sources deliver a failed message again and again. */
    private static final int ERRORS_REMEMBERED = 1000;

    private final LakeferryEndpoint endpoint;
    private final Loader loader;
    private final Map<String, Boolean> loggedErrors = LRUCacheFactory.newLRUCache(ERRORS_REMEMBERED);

    LakeferryProducer(LakeferryEndpoint endpoint, Loader loader) {
        super(endpoint);
        this.endpoint = endpoint;
        this.loader = loader;
    }

    @Override
    public void process(Exchange exchange) throws IOException, InvalidPayloadException {
        String id = Objects.requireNonNullElse(
                exchange.getFromRouteId(), endpoint.table().toString());
        if (exchange.getMessage().getBody() instanceof Source source) {
            exchange.getMessage().setBody(poll(id, source, PollNotes.of(exchange)));
            return;
        }
        try (MessageSource message =
                MessageSource.of(exchange, loader.services().spool())) {
            LoadReport report = load(id, message);
            message.requireUnchanged();
            exchange.getMessage().setBody(report);
        } catch (Failure failure) {
            // A stock consumer may roll back without saying why.
            if (loggedErrors.put(id + failure.getMessage(), true) == null) {
                LOG.error("{}: {}", id, failure.getMessage(), failure);
            }
            throw failure;
        }
    }

    private LoadReport poll(String id, Source source, PollNotes notes) {
        LoadReport report;
        try {
            report = loader.attempt(new Load(id, source, endpoint.table(), endpoint.options(), null));
        } catch (WarehouseFailure failure) {
            if (failure.kind() == WarehouseFailure.Kind.FINAL) {
                notes.metLastingFailure();
            }
            throw failure;
        }
        if (report.unsettled()) {
            notes.metUnsettledFile();
        }
        return report.orThrow();
    }

    private LoadReport load(String id, Source source) {
        return loader.run(new Load(id, source, endpoint.table(), endpoint.options(), null));
    }
}
