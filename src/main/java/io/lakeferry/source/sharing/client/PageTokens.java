package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The page tokens of one listing. */
final class PageTokens {
    private final Set<String> seen = new HashSet<>();

    static HttpUrl add(HttpUrl url, @Nullable String token) {
        return token == null
                ? url
                : url.newBuilder().addQueryParameter("pageToken", token).build();
    }

    /** Empty after the last page. */
    Optional<String> next(JsonNode end) {
        Optional<String> token = Json.text(end, "nextPageToken");
        if (token.isPresent() && !seen.add(token.get())) {
            throw new Unusable("its pages lead in a circle. Tell the provider");
        }
        return token;
    }
}
