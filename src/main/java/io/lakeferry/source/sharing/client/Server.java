package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Sends requests to the sharing server. Nothing else holds the login. */
final class Server {
    private static final String CAPABILITIES =
            "responseformat=delta,parquet;readerfeatures=deletionvectors,columnmapping,"
                    + "timestampntz,typewidening,typewidening-preview,varianttype,varianttype-preview;includeendstreamaction=true";

    static final String CAPABILITIES_HEADER = "delta-sharing-capabilities";

    private final Profile profile;
    private final Transport transport;
    private final InstantSource clock;
    private final @Nullable AccessTokens tokens;

    Server(Profile profile, Transport transport, InstantSource clock) {
        this.profile = profile;
        this.transport = transport;
        this.clock = clock;
        this.tokens = profile.login() instanceof Profile.OAuth oauth ? new AccessTokens(oauth, transport, clock) : null;
    }

    HttpUrl url(String... segments) {
        HttpUrl.Builder url = HttpUrl.get(profile.endpoint()).newBuilder();
        Stream.of(segments).forEach(url::addPathSegment);
        return url.build();
    }

    HttpUrl url(TableRef table, String call) {
        return url("shares", table.share(), "schemas", table.schema(), "tables", table.table(), call);
    }

    Duration readTimeout() {
        return transport.readTimeout();
    }

    /** A POST if it has a body. */
    static Request.Builder request(HttpUrl url, @Nullable JsonNode body, boolean async) {
        Request.Builder request = new Request.Builder()
                .url(url)
                .header(CAPABILITIES_HEADER, CAPABILITIES + (async ? ";asyncquery=true" : ""));
        return body == null
                ? request
                : request.post(RequestBody.create(body.toString(), MediaType.get("application/json")));
    }

    /**
     * Sends until the reader has had a whole answer.
     *
     * @param asksForHistory whether a request that the server will not serve is a {@link NoHistory}
     */
    <T> T call(String action, Request.Builder request, boolean asksForHistory, Transport.Reader<T> reader) {
        Attempts attempts = transport.attempts(action + " at " + url().host());
        return attempts.run(
                () -> sendLoggedIn(request, reader),
                // The reference server answers 500 for versions that its log no longer has.
                refusal -> asksForHistory && refusal.status == 500,
                refusal -> asksForHistory && refusal.status >= 400 && refusal.status != 401
                        ? new NoHistory(attempts.cannot(String.valueOf(refusal.getMessage())))
                        : new Failure(attempts.cannot(refusal.getMessage() + ". " + advice(refusal.status))));
    }

    private <T> T sendLoggedIn(Request.Builder request, Transport.Reader<T> reader) throws IOException {
        if (tokens == null) {
            return send(request, ((Profile.Token) profile.login()).value(), reader);
        }
        String token = tokens.current();
        try {
            return send(request, token, reader);
        } catch (Refusal refusal) {
            if (refusal.status != 401) {
                throw refusal;
            }
            tokens.forget(token);
            return send(request, tokens.current(), reader);
        }
    }

    private <T> T send(Request.Builder request, String token, Transport.Reader<T> reader) throws IOException {
        return transport.send(request.header("Authorization", "Bearer " + token), reader);
    }

    private String advice(int status) {
        return switch (status) {
            case 401, 403 ->
                profile.expiry(clock.instant())
                        .map(StringUtils::chop)
                        .orElse("Check the login, and that the provider grants it access from this network");
            case 404 -> "Check the endpoint and the name. The shares command lists what a profile can read";
            case 301, 302, 303, 307, 308 ->
                "The login is not sent on to another address. Ask the provider for the final endpoint";
            default -> "Tell the provider";
        };
    }
}
