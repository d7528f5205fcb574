package io.lakeferry.source;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.converter.stream.FileInputStreamCache;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;

/** The value of {@code prepare}: an integrator's route, through which a source's files pass before they are read. */
public record Preparation(String uri) {
    public static Preparation parse(String text) {
        if (!text.strip().matches("direct:[^?\\s]+")) {
            throw new IllegalArgumentException("use direct:NAME, and give a route of your own that as its from:");
        }
        return new Preparation(text.strip());
    }

    /** The same files, with what the route makes of each as its content. Closing it closes the source. */
    public Source around(Source source, CamelContext context) {
        if (context.getRoutes().isEmpty()) {
            source.close();
            throw new UsageFailure("prepare needs the routes, which this command does not start. Leave it out to look"
                    + " at the files as they are, or use load --dry-run to see what would load.");
        }
        for (Route route : context.getRoutes()) {
            if (route.getEndpoint().getEndpointBaseUri().replace("://", ":").equals(uri.replace("://", ":"))) {
                return new PreparedSource(source, file -> run(route, file), PreparedSource.KEPT_BYTES);
            }
        }
        source.close();
        throw new UsageFailure("prepare=" + uri + " names no route. Add one with from: " + uri + " to routes/.");
    }

    private Path run(Route route, SourceFile file) throws IOException {
        CamelContext context = route.getCamelContext();
        Bodies bodies = context.getRegistry().mandatoryFindSingleByType(Bodies.class);
        // Copied first, so that no route can mistake a lost connection for the end of the file, or for its fault.
        Path original;
        try (InputStream in = file.open()) {
            original = bodies.write(in::transferTo);
        }
        Exchange exchange = route.getEndpoint().createExchange();
        // Camel deletes what it has cached when the unit of work is done, so that must outlast the route.
        UnitOfWork work = PluginHelper.getUnitOfWorkFactory(context).createUnitOfWork(exchange);
        exchange.getExchangeExtension().setUnitOfWork(work);
        try (InputStream body = new FileInputStreamCache(original.toFile())) {
            exchange.getMessage().setBody(body);
            exchange.getMessage().setHeader(Exchange.FILE_NAME, file.name());
            exchange.getMessage().setHeader(Exchange.FILE_NAME_ONLY, FilenameUtils.getName(file.name()));
            send(route, exchange);
            return result(exchange, bodies, file.name());
        } finally {
            UnitOfWorkHelper.doneUow(work, exchange);
            FileUtils.deleteQuietly(original.toFile());
        }
    }

    private void send(Route route, Exchange exchange) throws IOException {
        try {
            route.getConsumer().getProcessor().process(exchange);
        } catch (Exception thrown) {
            exchange.setException(thrown);
        }
        // After an error that the route marks as handled, the body is whatever it was by then.
        Exception thrown = exchange.getExchangeExtension().isErrorHandlerHandledSet()
                ? exchange.getProperty(Exchange.EXCEPTION_CAUGHT, exchange.getException(), Exception.class)
                : exchange.getException();
        if (thrown != null || exchange.isRollbackOnly()) {
            route.getCamelContext()
                    .getRegistry()
                    .mandatoryFindSingleByType(StopSignal.class)
                    .check();
            throw failed(thrown == null ? "it rolled back" : Causes.explain(thrown));
        }
    }

    private Path result(Exchange exchange, Bodies bodies, String name) throws IOException {
        try {
            return bodies.write(exchange.getMessage(), name);
        } catch (Failure diskFailure) {
            throw diskFailure;
        } catch (IOException | RuntimeException unfit) {
            // A lazy body does its work only now.
            throw failed(Causes.explain(unfit));
        }
    }

    private IOException failed(String reason) {
        return new IOException("prepare=" + uri + " failed: " + reason.replaceFirst("\\.$", ""));
    }
}
