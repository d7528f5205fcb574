package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.lakeferry.failure.Secrets;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Response;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** An answer with an error status. The message is a clause without secrets. */
final class Refusal extends IOException {
    private static final long serialVersionUID = 1;
    private static final int MOST_BYTES = 64_000;
    private static final int LONGEST = 600;
    private static final Pattern STORAGE_CODE = Pattern.compile("<Code>(\\w{1,80})</Code>");

    final int status;
    final @Nullable Duration retryAfter;

    Refusal(int status, String detail, @Nullable Duration retryAfter) {
        super("HTTP " + status + (detail.isEmpty() ? "" : " (" + shown(detail) + ")"));
        this.status = status;
        this.retryAfter = retryAfter;
    }

    static Refusal of(Response response) throws IOException {
        String detail = detail(response.peekBody(MOST_BYTES).string());
        String sent = response.request().header("Authorization");
        if (sent != null) {
            detail = detail.replace(StringUtils.substringAfter(sent, ' '), "***");
        }
        return new Refusal(response.code(), detail, retryAfter(response));
    }

    /** Only known fields are shown: storage quotes the signature in its errors. */
    private static String detail(String body) {
        try {
            JsonNode error = Json.MAPPER.readTree(body);
            return Stream.of("errorCode", "error_code", "error", "message", "error_description")
                    .flatMap(key -> Json.text(error, key).stream())
                    .collect(Collectors.joining(": "));
        } catch (JsonProcessingException other) {
            Matcher code = STORAGE_CODE.matcher(body);
            return code.find() ? code.group(1) : "";
        }
    }

    private static @Nullable Duration retryAfter(Response response) {
        Instant time = response.headers().getInstant("Retry-After");
        if (time != null) {
            return ObjectUtils.max(Duration.ZERO, Duration.between(Instant.now(), time));
        }
        int seconds = NumberUtils.toInt(response.header("Retry-After"), -1);
        return seconds < 0 ? null : Duration.ofSeconds(seconds);
    }

    /** A server's words as one short line, without the query of any URL. */
    static String shown(String words) {
        return StringUtils.abbreviate(
                Secrets.scrub(words).replaceAll("\\?\\S+", "?***").replaceAll("\\p{Cc}+", " "), LONGEST);
    }

    boolean mayPass() {
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    }
}
