package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The access token of an OAuth client, which all threads share. */
final class AccessTokens {
    private static final int MOST_BYTES = 1_000_000;
    private static final Duration MARGIN = Duration.ofMinutes(10);

    private record Issued(String token, Instant renewAt) {}

    private final Profile.OAuth login;
    private final Transport transport;
    private final InstantSource clock;
    private @Nullable Issued issued;

    AccessTokens(Profile.OAuth login, Transport transport, InstantSource clock) {
        this.login = login;
        this.transport = transport;
        this.clock = clock;
    }

    synchronized String current() {
        if (issued == null || !clock.instant().isBefore(issued.renewAt())) {
            issued = request();
        }
        return issued.token();
    }

    synchronized void forget(String refused) {
        if (issued != null && issued.token().equals(refused)) {
            issued = null;
        }
    }

    private Issued request() {
        FormBody.Builder form = new FormBody.Builder().add("grant_type", "client_credentials");
        Optional.ofNullable(login.scope()).ifPresent(scope -> form.add("scope", scope));
        HttpUrl url = HttpUrl.get(login.tokenEndpoint());
        Request.Builder request = new Request.Builder()
                .url(url)
                .header("Accept", "application/json")
                .header(
                        "Authorization",
                        Credentials.basic(login.clientId(), login.clientSecret(), StandardCharsets.UTF_8))
                .post(form.build());
        Attempts attempts = transport.attempts("get a token from " + url.host());
        return attempts.run(
                () -> transport.send(request, this::read),
                refusal -> new Failure(attempts.cannot(
                        refusal.getMessage() + ". Check tokenEndpoint, clientId, clientSecret and scope")));
    }

    private Issued read(Response response) throws IOException {
        JsonNode answer = Json.MAPPER.readTree(Transport.body(response).readNBytes(MOST_BYTES));
        String token = Json.required(answer, "access_token");
        if (!Profile.Token.isSendable(token)) {
            throw new Unusable("the token has characters that no header can hold. Tell the provider");
        }
        Duration life = Duration.ofSeconds(answer.path("expires_in").asInt(3600));
        return new Issued(token, clock.instant().plus(life).minus(ObjectUtils.min(MARGIN, life.dividedBy(2))));
    }
}
