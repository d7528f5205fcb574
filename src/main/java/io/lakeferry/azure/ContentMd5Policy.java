package io.lakeferry.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelinePosition;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;
import com.azure.core.util.BinaryData;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** Has Azure check each block that it receives. Neither Camel nor the SDK does so for an upload from a file. */
final class ContentMd5Policy extends HttpPipelineSyncPolicy {
    @Override
    public HttpPipelinePosition getPipelinePosition() {
        // Before the request is signed, and once for all its tries.
        return HttpPipelinePosition.PER_CALL;
    }

    @Override
    protected void beforeSendingRequest(HttpPipelineCallContext context) {
        HttpRequest request = context.getHttpRequest();
        BinaryData body = request.getBodyAsBinaryData();
        if (request.getHttpMethod() == HttpMethod.PUT && body != null && body.isReplayable()) {
            request.setHeader(HttpHeaderName.CONTENT_MD5, md5(body));
        }
    }

    private static String md5(BinaryData body) {
        try (InputStream content = body.toStream()) {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return Base64.getEncoder().encodeToString(digest.digest());
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
