package io.lakeferry.wiring;

import io.lakeferry.failure.UsageFailure;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.TCPServerBase;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.component.platform.http.main.MainHttpServer;
import org.apache.commons.lang3.math.NumberUtils;
import org.slf4j.LoggerFactory;

/** Makes Camel's HTTP server fit for uploads. Only a process that serves touches this class. */
final class HttpServer {
    private static final long DEFAULT_LIMIT = 1L << 30;

    private HttpServer() {}

    /** For a context that is not configured yet. The server starts only if the settings enable it. */
    static void prepare(CamelContext context) {
        // Vert.x logs a stack trace for each second that a request waits for the warehouse, after the first minute.
        context.getRegistry()
                .bind(
                        "lakeferryVertxOptions",
                        VertxOptions.class,
                        () -> new VertxOptions().setMaxWorkerExecuteTime(TimeUnit.DAYS.toNanos(1)));
        try {
            context.addStartupListener(
                    (starting, late) -> Optional.ofNullable(starting.hasService(MainHttpServer.class))
                            .ifPresent(HttpServer::guard));
        } catch (Exception impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** For a server that has started, before its routes do. */
    private static void guard(MainHttpServer server) {
        String address = server.getHost() + ":" + server.getPort();
        TCPServerBase socket = (TCPServerBase) server.getRouter().getServer().getServer();
        // Camel only warns.
        if (!socket.isListening()) {
            throw new UsageFailure("Cannot listen on " + address + ". Free that port, or set camel.server.port.");
        }
        LoggerFactory.getLogger(HttpServer.class).info("Listening on {}:{}", server.getHost(), socket.actualPort());
        long limit = server.getMaxBodySize() == null ? DEFAULT_LIMIT : server.getMaxBodySize();
        server.getRouter().route().order(-1).handler(request -> limit(request, limit));
    }

    /** Camel ignores its own limit for a route that streams, and stores the whole body before the route starts. */
    private static void limit(RoutingContext context, long limit) {
        HttpServerRequest request = context.request();
        long length = NumberUtils.toLong(request.getHeader(HttpHeaders.CONTENT_LENGTH), -1);
        boolean uploads =
                List.of(HttpMethod.POST, HttpMethod.PUT, HttpMethod.PATCH).contains(request.method());
        if ((uploads && length < 0) || request.headers().contains(HttpHeaders.TRANSFER_ENCODING)) {
            refuse(context, 411, "Send the body with a Content-Length.");
        } else if (length > limit) {
            refuse(context, 413, "The body is larger than the limit of " + limit + " bytes.");
        } else {
            if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
                request.headers().remove(HttpHeaders.EXPECT);
                context.response().writeContinue();
            }
            context.next();
        }
    }

    private static void refuse(RoutingContext context, int status, String reason) {
        context.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain")
                .end(reason + "\n");
    }
}
