package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/**
 * HTTP to the server or to storage. It is OkHttp's, since Java 17's own client has no timeout for a body that stalls,
 * and logs in at a proxy's tunnel only if the whole JVM is set to.
 */
final class Transport {
    /** How often a wait looks for a stop or an interrupt. */
    static final Duration WATCH = Duration.ofMillis(200);

    private static final int IDLE_CONNECTIONS = 64;
    private static final Pattern LOOPBACK = Pattern.compile("localhost|::1|127(\\.\\d{1,3}){3}");
    private static final ScheduledThreadPoolExecutor WATCHER = new ScheduledThreadPoolExecutor(
            1,
            BasicThreadFactory.builder()
                    .namingPattern("sharing-watch")
                    .daemon(true)
                    .build());

    interface Reader<T> {
        T read(Response response) throws IOException;
    }

    private final OkHttpClient client;
    private final Patience patience;
    private final StopSignal stop;

    /** Follows no redirect, which could take a login elsewhere. */
    Transport(Patience patience, StopSignal stop) {
        this(
                new OkHttpClient.Builder()
                        // Parallel downloads are faster on connections of their own.
                        .protocols(List.of(Protocol.HTTP_1_1))
                        .connectionPool(new ConnectionPool(IDLE_CONNECTIONS, 1, TimeUnit.MINUTES))
                        .connectTimeout(patience.connectTimeout())
                        .readTimeout(patience.readTimeout())
                        .writeTimeout(patience.writeTimeout())
                        .followRedirects(false)
                        .followSslRedirects(false),
                patience,
                stop);
    }

    private Transport(OkHttpClient.Builder client, Patience patience, StopSignal stop) {
        this.client = client.build();
        this.patience = patience;
        this.stop = stop;
    }

    Transport with(Consumer<OkHttpClient.Builder> change) {
        OkHttpClient.Builder changed = client.newBuilder();
        change.accept(changed);
        return new Transport(changed, patience, stop);
    }

    /** Whether what is sent there is encrypted or stays on this machine. */
    static boolean isPrivate(HttpUrl url) {
        return url.isHttps() || LOOPBACK.matcher(url.host()).matches();
    }

    Duration readTimeout() {
        return patience.readTimeout();
    }

    Attempts attempts(String action) {
        return new Attempts(action, patience, stop);
    }

    /** One try. Any status but success is thrown as a {@link Refusal}. */
    <T> T send(Request.Builder request, Reader<T> reader) throws IOException {
        Call call = client.newCall(request.header("User-Agent", "Lakeferry").build());
        Thread caller = Thread.currentThread();
        Future<?> watch = WATCHER.scheduleWithFixedDelay(
                () -> {
                    if (stop.isRequested() || caller.isInterrupted()) {
                        call.cancel();
                    }
                },
                WATCH.toMillis(),
                WATCH.toMillis(),
                TimeUnit.MILLISECONDS);
        try (Response response = call.execute()) {
            if (!response.isSuccessful()) {
                throw Refusal.of(response);
            }
            return reader.read(response);
        } catch (SocketTimeoutException silence) {
            throw new IOException("the connection timed out");
        } finally {
            watch.cancel(false);
        }
    }

    static InputStream body(Response response) {
        return Objects.requireNonNull(response.body()).byteStream();
    }
}
