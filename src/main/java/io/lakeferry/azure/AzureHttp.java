package io.lakeferry.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.okhttp.OkHttpAsyncHttpClientBuilder;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.util.Configuration;
import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** The HTTP client that Blob storage and Entra ID share, with its proxy. */
public final class AzureHttp {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(30);
    private static final int REQUESTS_AT_ONCE = 32;
    private static final String PROXY_AUTHORIZATION = "Proxy-Authorization";

    private AzureHttp() {}

    public static HttpClient client(AzureAccount account) {
        // OkHttp's own threads would keep the JVM alive for a minute, and it sends only five requests at once.
        Dispatcher dispatcher = new Dispatcher(Executors.newCachedThreadPool(BasicThreadFactory.builder()
                .namingPattern("azure-%d")
                .daemon(true)
                .build()));
        dispatcher.setMaxRequestsPerHost(REQUESTS_AT_ONCE);
        OkHttpClient.Builder okHttp = new OkHttpClient.Builder()
                .dispatcher(dispatcher)
                // Else OkHttp would unpack a blob that is stored with Content-Encoding: gzip, range by range.
                .addInterceptor(chain -> chain.proceed(chain.request()
                        .newBuilder()
                        .header("Accept-Encoding", "identity")
                        .build()))
                .connectionPool(new ConnectionPool(REQUESTS_AT_ONCE, 1, TimeUnit.MINUTES));
        account.proxy()
                .ifPresent(proxy -> okHttp.proxy(new Proxy(
                                Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())))
                        .proxyAuthenticator((route, challenge) -> logIn(proxy, challenge)));
        return new OkHttpAsyncHttpClientBuilder(okHttp.build())
                .configuration(
                        account.proxy().isPresent() ? Configuration.NONE : Configuration.getGlobalConfiguration())
                .connectionTimeout(CONNECT_TIMEOUT)
                .responseTimeout(SILENCE_TIMEOUT)
                .readTimeout(SILENCE_TIMEOUT)
                .build();
    }

    /** Makes a refused login final. As an IOException it would be retried, which can lock the user's account. */
    static HttpPipelinePolicy stopAtRefusedProxyLogin(AzureAccount account) {
        return (context, next) -> next.process()
                .onErrorMap(
                        thrown -> Causes.find(thrown, LoginRefused.class).isPresent(),
                        thrown -> new Failure(
                                "the proxy %s refused the login. Check %sproxyUser and %<sproxyPassword, and that it takes Basic logins."
                                        .formatted(account.proxy().orElseThrow(), account.prefix())));
    }

    /** OkHttp also asks before it opens a tunnel, so that the first CONNECT can carry the login. */
    private static Request logIn(AzureAccount.Proxy proxy, Response challenge) throws LoginRefused {
        Request request = challenge.request();
        if (proxy.user().isEmpty()
                && challenge.challenges().stream()
                        .anyMatch(asked -> asked.scheme().equals("OkHttp-Preemptive"))) {
            return request;
        }
        if (proxy.user().isEmpty() || request.header(PROXY_AUTHORIZATION) != null) {
            throw new LoginRefused();
        }
        return request.newBuilder()
                .header(PROXY_AUTHORIZATION, Credentials.basic(proxy.user(), proxy.password(), StandardCharsets.UTF_8))
                .build();
    }

    private static final class LoginRefused extends ProtocolException {
        private static final long serialVersionUID = 1;
    }
}
