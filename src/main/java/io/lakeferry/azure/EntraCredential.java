package io.lakeferry.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpClient;
import com.azure.identity.AadCredentialBuilderBase;
import com.azure.identity.ClientAssertionCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Gets tokens for exactly the login that the settings name, from exactly their authority. It throws only {@link
 * Failure}, so the Blob client does not retry what has been retried here.
 */
public final class EntraCredential implements TokenCredential {
    private static final Pattern ENTRA_ERROR =
            Pattern.compile("AADSTS\\d+.*?(?=\\.? Trace ID|\\.?(\\\\r|\"|$))", Pattern.MULTILINE);

    private final AzureAccount account;
    private final AzureLogin.Entra login;
    private final HttpClient http;

    public EntraCredential(AzureAccount account, AzureLogin.Entra login, HttpClient http) {
        this.account = account;
        this.login = login;
        this.http = http;
    }

    @Override
    public Mono<AccessToken> getToken(TokenRequestContext request) {
        return Mono.fromCallable(() -> getTokenSync(request)).subscribeOn(Schedulers.boundedElastic());
    }

    @Override
    public AccessToken getTokenSync(TokenRequestContext request) {
        try {
            return newCredential().getTokenSync(request);
        } catch (IOException | RuntimeException failed) {
            throw Causes.find(failed, Failure.class).orElseGet(() -> new Failure(reason(failed), failed));
        }
    }

    /** A new one for each token, which the Blob client caches: Kubernetes replaces the token file as it ages. */
    private TokenCredential newCredential() throws IOException {
        if (login instanceof AzureLogin.ServicePrincipal principal) {
            return configure(new ClientSecretCredentialBuilder())
                    .clientSecret(principal.secret())
                    .build();
        }
        // The SDK's WorkloadIdentityCredential opens connections of its own, past the proxy.
        String assertion = Files.readString(((AzureLogin.WorkloadIdentity) login).tokenFile())
                .strip();
        return configure(new ClientAssertionCredentialBuilder())
                .clientAssertion(() -> assertion)
                .build();
    }

    private <B extends AadCredentialBuilderBase<B>> B configure(B builder) {
        return builder.authorityHost(login.application().authority().toString())
                .tenantId(login.application().tenantId())
                .clientId(login.application().clientId())
                // Discovery would ask the public cloud about the authority, which a closed network cannot reach.
                .disableInstanceDiscovery()
                .httpClient(http)
                .httpLogOptions(AzureClients.noHttpLog())
                .addPolicy(AzureHttp.stopAtRefusedProxyLogin(account))
                // The library above this client repeats an answer of 5xx itself.
                .retryOptions(AzureClients.retries(account)
                        .setShouldRetryCondition(attempt ->
                                attempt.getThrowable() != null && !(attempt.getThrowable() instanceof Failure)));
    }

    private String reason(Throwable thrown) {
        if (Causes.find(thrown, FileSystemException.class).isPresent()) {
            return "the workload identity's token cannot be read (%s). Check %sfederatedTokenFile."
                    .formatted(Causes.explain(thrown), account.prefix());
        }
        Optional<String> refusal = ExceptionUtils.stream(thrown)
                .flatMap(cause ->
                        ENTRA_ERROR.matcher(String.valueOf(cause.getMessage())).results())
                .map(MatchResult::group)
                .findFirst();
        if (refusal.isEmpty() && Causes.find(thrown, IOException.class).isPresent()) {
            return "Entra ID cannot be reached at %s%s (%s). Check the network, %sproxy and %<sauthorityHost."
                    .formatted(
                            login.application().authority(),
                            account.throughProxy(),
                            Causes.explain(thrown),
                            account.prefix());
        }
        String proof = login instanceof AzureLogin.ServicePrincipal
                ? account.prefix() + "clientSecret, which must be the secret's value, not its ID, and not expired"
                : "that its federated credential names this cluster and service account";
        return "Entra ID gave %s no token (%s). Check %stenantId, %<sclientId and %s."
                .formatted(login, refusal.orElseGet(() -> Causes.explain(thrown)), account.prefix(), proof);
    }
}
