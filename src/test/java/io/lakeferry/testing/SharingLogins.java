package io.lakeferry.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Who may call a sharing server: the holder of its bearer token, or of a token from its OAuth endpoint. */
public final class SharingLogins {
    private final String token = "bearer-" + UUID.randomUUID();
    private final String clientSecret = "secret-" + UUID.randomUUID();
    private final Map<String, Long> expiries = new ConcurrentHashMap<>(Map.of(token, Long.MAX_VALUE));
    private volatile Duration lifetime = Duration.ofHours(1);

    SharingLogins() {}

    public String token() {
        return token;
    }

    public String clientId() {
        return "recipient";
    }

    public String clientSecret() {
        return clientSecret;
    }

    /** How long OAuth tokens last from now on. */
    public void tokenLifetime(Duration time) {
        lifetime = time;
    }

    /** Every token so far gets 401, the profile's bearer token too. OAuth can get a new one. */
    public void revokeTokens() {
        expiries.clear();
    }

    void check(SharingTraffic.Request request) {
        String header = request.header("Authorization");
        if (!header.startsWith("Bearer ")
                || expiries.getOrDefault(header.substring(7), 0L) < System.currentTimeMillis()) {
            throw new SharingRefusal(401, "UNAUTHENTICATED", "The bearer token is wrong or has expired");
        }
    }

    JsonNode issue(SharingTraffic.Request request) {
        String login = Base64.getEncoder().encodeToString((clientId() + ":" + clientSecret).getBytes(UTF_8));
        if (!request.header("Authorization").equals("Basic " + login)) {
            throw new SharingRefusal(401, "invalid_client", "The client id or secret is wrong");
        }
        if (!"client_credentials".equals(LoopbackHttp.fields(request.body()).get("grant_type"))) {
            throw new SharingRefusal(400, "unsupported_grant_type", "Only client_credentials are taken");
        }
        String issued = "oauth-" + UUID.randomUUID();
        expiries.put(issued, System.currentTimeMillis() + lifetime.toMillis());
        return SharingLines.object()
                .put("access_token", issued)
                .put("token_type", "Bearer")
                .put("expires_in", lifetime.toSeconds());
    }
}
