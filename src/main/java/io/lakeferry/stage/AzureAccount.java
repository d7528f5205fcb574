package io.lakeferry.stage;

import java.net.URI;
import java.util.Optional;

/**
 * A storage account and the checked way to reach it.
 *
 * @param prefix what the keys of its settings start with, for messages
 */
record AzureAccount(
        String prefix, String name, String suffix, URI endpoint, AzureLogin login, Optional<Proxy> proxy, int retries) {

    /** The user is empty for a proxy that asks for no login. */
    record Proxy(String host, int port, String user, String password) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    boolean usesHttps() {
        return endpoint.getScheme().equals("https");
    }

    /** Ends a sentence about where a request went. */
    String throughProxy() {
        return proxy.map(address -> " through the proxy " + address).orElse("");
    }
}
