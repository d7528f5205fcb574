package io.lakeferry.standin;

import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The one storage account that the warehouse can reach, which is in Azurite. */
final class Storage {
    private final URI endpoint;
    private final Map<String, String> externalLocations = new ConcurrentHashMap<>();

    Storage(URI endpoint) {
        this.endpoint = endpoint;
    }

    void addExternalLocation(String container, String sas) {
        externalLocations.put(container, sas);
    }

    Container open(CopyStatement.Source source) {
        if (!source.host().startsWith(endpoint.getPath().substring(1) + ".")) {
            throw new SqlError(SqlError.UNCLASSIFIED, "java.net.UnknownHostException: " + source.host());
        }
        String sas = source.sas().orElse(externalLocations.get(source.container()));
        if (sas == null) {
            throw new SqlError(
                    SqlError.UNCLASSIFIED,
                    "Failure to initialize configuration for storage account " + source.host()
                            + ": Invalid configuration value detected for fs.azure.account.key");
        }
        return new Container(endpoint + "/" + source.container(), source, sas);
    }
}
