package io.lakeferry.azure;

import java.net.URI;
import java.nio.file.Path;

/** A way to prove our rights to a storage account. Its {@code toString} names it in a sentence, without the secret. */
public sealed interface AzureLogin permits AzureLogin.AccountKey, AzureLogin.Entra, GivenSas {
    record AccountKey(String key) implements AzureLogin {
        @Override
        public String toString() {
            return "the account key";
        }
    }

    record Application(URI authority, String tenantId, String clientId) {}

    sealed interface Entra extends AzureLogin {
        Application application();
    }

    record ServicePrincipal(Application application, String secret) implements Entra {
        @Override
        public String toString() {
            return "the service principal " + application.clientId();
        }
    }

    record WorkloadIdentity(Application application, Path tokenFile) implements Entra {
        @Override
        public String toString() {
            return "the workload identity " + application.clientId();
        }
    }
}
