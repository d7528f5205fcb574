package io.lakeferry.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpPipelinePosition;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import io.lakeferry.failure.Failure;
import java.util.concurrent.CompletionException;
import reactor.core.publisher.Mono;

/** Saves the reason for a failed call in two cases where the SDK would lose it. */
record LegibleErrorsPolicy(AzureAccount account) implements HttpPipelinePolicy {
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

    @Override
    public HttpPipelinePosition getPipelinePosition() {
        return HttpPipelinePosition.PER_CALL;
    }

    /** Of an exception in a listing the SDK keeps only the cause, so a Failure gets a wrapper to lose. */
    @Override
    public Mono<HttpResponse> process(HttpPipelineCallContext context, HttpPipelineNextPolicy next) {
        return next.process().map(this::refuseForeignError).onErrorMap(Failure.class, CompletionException::new);
    }

    /** Of a proxy's error page the SDK reports only that it cannot parse it. */
    private HttpResponse refuseForeignError(HttpResponse response) {
        if (response.getStatusCode() < 400 || response.getHeaderValue(ERROR_CODE) != null) {
            return response;
        }
        response.close();
        throw new Failure("something other than Blob storage answered with HTTP %d. Check %sendpoint and %<sproxy."
                .formatted(response.getStatusCode(), account.prefix()));
    }
}
