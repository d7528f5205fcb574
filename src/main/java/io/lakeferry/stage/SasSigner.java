package io.lakeferry.stage;

import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.UserDelegationKey;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.sas.SasProtocol;
import io.lakeferry.azure.AzureAccount;
import io.lakeferry.azure.AzureLogin;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Signs the short-lived SAS with which the warehouse reads the container. */
final class SasSigner {
    /** Azure's clock may be this far behind ours. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(15);

    private static final Duration KEY_REUSE = Duration.ofHours(12);

    private final BlobStage.Config config;
    private final Clock clock;
    private @Nullable UserDelegationKey delegationKey;

    SasSigner(BlobStage.Config config, Clock clock) {
        this.config = config;
        this.clock = clock;
    }

    String sign(BlobServiceClient service) {
        OffsetDateTime now = OffsetDateTime.now(clock);
        OffsetDateTime start = now.minus(CLOCK_SKEW);
        OffsetDateTime expiry = now.plus(config.sasLifetime());
        AzureAccount account = config.account();
        BlobServiceSasSignatureValues values = new BlobServiceSasSignatureValues(
                        expiry,
                        new BlobContainerSasPermission().setReadPermission(true).setListPermission(true))
                .setStartTime(start)
                .setProtocol(account.usesHttps() ? SasProtocol.HTTPS_ONLY : SasProtocol.HTTPS_HTTP);
        BlobContainerClient container = service.getBlobContainerClient(config.container());
        return account.login() instanceof AzureLogin.Entra
                ? container.generateUserDelegationSas(
                        values, keyFor(service, start, expiry), account.name(), Context.NONE)
                : container.generateSas(values);
    }

    /** A SAS dies with its key, so a key serves only while it outlasts the SAS. */
    private synchronized UserDelegationKey keyFor(
            BlobServiceClient service, OffsetDateTime start, OffsetDateTime expiry) {
        if (delegationKey == null || delegationKey.getSignedExpiry().isBefore(expiry)) {
            delegationKey = service.getUserDelegationKey(start, expiry.plus(KEY_REUSE));
        }
        return delegationKey;
    }
}
