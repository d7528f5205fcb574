package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * A request whose answer is lines of actions, perhaps on several pages and perhaps only after polling.
 *
 * @param body null for a GET
 * @param versions null unless it asks for changes
 */
record Query(
        String action,
        HttpUrl url,
        @Nullable ObjectNode body,
        @Nullable Versions versions,
        boolean async) {
    private static final Duration FIRST_POLL = Duration.ofMillis(100);
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(10);

    record Versions(long from, long to) {
        @Override
        public String toString() {
            return from == to ? "version " + from : "versions " + from + " to " + to;
        }
    }

    /** Fills the answer, and closes it if that fails. */
    Answer ask(Server server, Answer answer, StopSignal stop) {
        boolean asksForHistory =
                versions != null || (body != null && (body.has("version") || body.has("refreshToken")));
        Request.Builder request = Server.request(url, firstBody(), async);
        HttpUrl polled = null;
        Duration pause = FIRST_POLL;
        Duration waited = Duration.ZERO;
        try {
            while (true) {
                Answer.Next next = server.call(action, request, asksForHistory, answer::readPage);
                if (next instanceof Answer.Pending pending) {
                    if (waited.compareTo(server.readTimeout()) >= 0) {
                        throw new Failure("Cannot " + action + ": the server is still at work after "
                                + waited.toSeconds() + " s. Raise readTimeout.");
                    }
                    stop.sleep(pause);
                    waited = waited.plus(pause);
                    pause = ObjectUtils.min(pause.multipliedBy(2), SLOWEST_POLL);
                    polled = url.newBuilder()
                            .setPathSegment(url.pathSize() - 1, "queries")
                            .addPathSegment(pending.queryId())
                            .build();
                    request = Server.request(polled, Json.MAPPER.createObjectNode(), async);
                } else if (next instanceof Answer.Page page) {
                    request = page(page.token(), polled);
                } else {
                    return answer;
                }
            }
        } catch (RuntimeException failed) {
            answer.close();
            throw failed;
        }
    }

    private @Nullable ObjectNode firstBody() {
        if (body == null || !async) {
            return body;
        }
        // The protocol's text has the first name, and its own client sends the second.
        String key = UUID.randomUUID().toString();
        return body.deepCopy().put("idempotencyKey", key).put("idempotency_key", key);
    }

    private Request.Builder page(String token, @Nullable HttpUrl polled) {
        if (polled != null) {
            return Server.request(polled, Json.MAPPER.createObjectNode().put("pageToken", token), async);
        } else if (body == null) {
            return Server.request(PageTokens.add(url, token), null, false);
        }
        return Server.request(
                url,
                body.deepCopy().put("pageToken", token).remove(List.of("includeRefreshToken", "refreshToken")),
                false);
    }
}
