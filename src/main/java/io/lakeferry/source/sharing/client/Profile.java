package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Secrets;
import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A sharing server and the login for it. Creating one registers its secret. */
public record Profile(String endpoint, Login login) {
    private static final int MOST_BYTES = 1_000_000;
    private static final Duration NOTICE = Duration.ofDays(14);

    public sealed interface Login {}

    public record Token(String value, @Nullable Instant expires) implements Login {
        public Token {
            Secrets.register(value);
            if (!isSendable(value)) {
                throw new UsageFailure(
                        "The bearer token is empty, or has a space or a character outside ASCII. Copy it anew.");
            }
        }

        static boolean isSendable(String token) {
            return token.matches("\\p{Graph}+");
        }
    }

    public record OAuth(
            String tokenEndpoint,
            String clientId,
            String clientSecret,
            @Nullable String scope) implements Login {
        public OAuth {
            Secrets.register(clientSecret);
            requireSafe("tokenEndpoint", tokenEndpoint);
        }
    }

    public Profile {
        requireSafe("endpoint", endpoint);
    }

    private static void requireSafe(String name, String text) {
        HttpUrl url = HttpUrl.parse(text);
        if (url == null || !url.username().isEmpty() || !url.password().isEmpty()) {
            throw new UsageFailure(name + " is not valid: use https://HOST/PATH, without a user or password.");
        } else if (!Transport.isPrivate(url)) {
            throw new UsageFailure(name + " would send the login to " + url.host() + " unencrypted. Use https://.");
        }
    }

    /** Reads the file that a provider hands out. */
    public static Profile read(Path file) {
        JsonNode fields;
        try (InputStream content = Files.newInputStream(file)) {
            fields = Json.MAPPER.readTree(content.readNBytes(MOST_BYTES));
        } catch (JsonProcessingException broken) {
            // Its message quotes the file.
            throw new UsageFailure("The profile " + file + " is not JSON. Use the file as the provider gave it.");
        } catch (IOException unreadable) {
            throw new UsageFailure("Cannot read the profile: " + Causes.explain(unreadable) + ".", unreadable);
        }
        Function<String, String> required = key -> Json.text(fields, key)
                .orElseThrow(() -> new UsageFailure(
                        "The profile " + file + " lacks " + key + ". Use the file as the provider gave it."));
        String version = required.apply("shareCredentialsVersion");
        String type = switch (version) {
            case "1" -> "bearer_token";
            case "2" -> required.apply("type");
            default ->
                throw new UsageFailure("The profile " + file + " has shareCredentialsVersion " + version
                        + ", and Lakeferry reads 1 and 2. Ask the provider for one of those.");
        };
        Login login = switch (type) {
            case "bearer_token" ->
                new Token(
                        required.apply("bearerToken").strip(),
                        Json.text(fields, "expirationTime")
                                .flatMap(Profile::time)
                                .orElse(null));
            case "oauth_client_credentials" ->
                new OAuth(
                        required.apply("tokenEndpoint"),
                        required.apply("clientId"),
                        required.apply("clientSecret"),
                        Json.text(fields, "scope").orElse(null));
            default ->
                throw new UsageFailure("The profile " + file + " is of type " + type
                        + ". Ask the provider for one of type bearer_token or oauth_client_credentials.");
        };
        return new Profile(required.apply("endpoint"), login);
    }

    /** The time only informs, so one that cannot be read does not stop a load. */
    private static Optional<Instant> time(String text) {
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException unreadable) {
            return Optional.empty();
        }
    }

    /** A warning, from two weeks before the token expires. */
    public Optional<String> expiry(Instant now) {
        Instant expires = login instanceof Token token ? token.expires() : null;
        if (expires == null || now.plus(NOTICE).isBefore(expires)) {
            return Optional.empty();
        }
        return Optional.of("The profile's token " + (now.isBefore(expires) ? "expires" : "expired") + " at "
                + expires.truncatedTo(ChronoUnit.SECONDS) + ". Ask the provider for a new profile.");
    }

    @Override
    public String toString() {
        return endpoint;
    }
}
