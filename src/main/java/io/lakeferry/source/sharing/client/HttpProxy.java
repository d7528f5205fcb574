package io.lakeferry.source.sharing.client;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import okhttp3.Credentials;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** An HTTP proxy, with a Basic login unless the user is empty. */
public record HttpProxy(String host, int port, String user, String password, boolean forServer, boolean forStorage) {
    void applyTo(OkHttpClient.Builder client) {
        client.proxy(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port)))
                .proxyAuthenticator((route, challenge) -> logIn(challenge));
    }

    private Request logIn(Response challenge) {
        Request request = challenge.request();
        // OkHttp also asks before it opens a tunnel.
        boolean asked =
                challenge.challenges().stream().noneMatch(by -> by.scheme().equals("OkHttp-Preemptive"));
        if (asked && (user.isEmpty() || request.header("Proxy-Authorization") != null)) {

            throw new Unusable("the proxy " + this + " refused the login. Check proxyUser and proxyPassword");
        }
        return user.isEmpty()
                ? request
                : request.newBuilder()
                        .header("Proxy-Authorization", Credentials.basic(user, password, StandardCharsets.UTF_8))
                        .build();
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
