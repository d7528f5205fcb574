package io.lakeferry.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jsonwebtoken.Jwts;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One personal access token and one service principal, both random. */
final class Logins {
    private static final String ISSUER = "https://" + TlsProxy.HOST + "/oidc";
    private static final Duration LIFETIME = Duration.ofHours(1);

    private final String token = "dapi" + UUID.randomUUID().toString().replace("-", "");
    private final String clientId = UUID.randomUUID().toString();
    private final String clientSecret = "dose" + UUID.randomUUID().toString().replace("-", "");
    private final Set<String> authorizations = ConcurrentHashMap.newKeySet();

    Logins() {
        authorizations.add("Bearer " + token);
    }

    String token() {
        return token;
    }

    String clientId() {
        return clientId;
    }

    String clientSecret() {
        return clientSecret;
    }

    boolean accepts(String authorization) {
        return authorizations.contains(authorization);
    }

    /** OAuth discovery, and the client credentials grant. */
    void serve(Call call) throws IOException {
        switch (call.path()) {
            case "/oidc/.well-known/oauth-authorization-server" ->
                call.answer(Map.of(
                        "issuer", ISSUER,
                        "authorization_endpoint", ISSUER + "/v1/authorize",
                        "token_endpoint", ISSUER + "/v1/token"));
            case "/oidc/v1/token" -> grant(call);
            default -> call.refuse(404, "NOT_FOUND", "Not found");
        }
    }

    private void grant(Call call) throws IOException {
        String basic = "Basic " + Base64.getEncoder().encodeToString((clientId + ":" + clientSecret).getBytes(UTF_8));
        if (!basic.equals(call.header("Authorization"))) {
            call.answer(401, Map.of("error", "invalid_client", "error_description", "Client authentication failed"));
        } else if (!List.of(new String(call.body(), UTF_8).split("&")).contains("grant_type=client_credentials")) {
            call.answer(400, Map.of("error", "unsupported_grant_type"));
        } else {
            // The driver reads the issuer and the expiry, so this has to be a JWT.
            String granted = Jwts.builder()
                    .issuer(ISSUER)
                    .subject(clientId)
                    .expiration(Date.from(Instant.now().plus(LIFETIME)))
                    .signWith(Jwts.SIG.HS256.key().build())
                    .compact();
            authorizations.add("Bearer " + granted);
            call.answer(Map.of("access_token", granted, "token_type", "Bearer", "expires_in", LIFETIME.toSeconds()));
        }
    }
}
