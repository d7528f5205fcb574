package io.lakeferry.stage;

import static io.lakeferry.azure.AzureAccountSettings.given;

import io.lakeferry.azure.AzureAccountSettings;
import io.lakeferry.azure.AzureUrl;
import io.lakeferry.azure.BlobFolder;
import io.lakeferry.failure.UsageFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.spi.UriParam;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The {@code stage.*} settings. */
public final class StageSettings {
    private static final String PREFIX = "stage.";
    private static final String DEFAULT_PATH = "lakeferry";

    @UriParam
    private final AzureAccountSettings azure;

    @UriParam(description = "The container that holds the stage. It must exist.")
    private @Nullable String container;

    @UriParam(description = "The stage's folder in the container, or / for its root.", defaultValue = DEFAULT_PATH)
    private @Nullable String path;

    @UriParam(
            description = "Whether a Unity Catalog external location covers the stage. COPY INTO then carries no SAS.",
            defaultValue = "false")
    private boolean externalLocation;

    @UriParam(
            description = "How long a SAS generated for COPY INTO is valid, from 10m to 6d. It must outlast the"
                    + " warehouse's start and the statement.",
            defaultValue = "2h")
    private Duration sasLifetime = Duration.ofHours(2);

    @UriParam(description = "Whether parts stay in the stage after they are loaded.", defaultValue = "false")
    private boolean keep;

    public StageSettings() {
        this(System.getenv());
    }

    StageSettings(Map<String, String> environment) {
        azure = new AzureAccountSettings(PREFIX, environment);
    }

    /** A key with an empty value counts too: a secret that failed to arrive must not turn the stage local. */
    public boolean isAzure() {
        return azure.isSet() || externalLocation || Stream.of(container, path).anyMatch(Objects::nonNull);
    }

    /** Every key that a Blob stage still needs. */
    public List<String> missing() {
        List<String> missing = new ArrayList<>(azure.missingAddress());
        if (container().isEmpty()) {
            missing.add(PREFIX + "container");
        }
        missing.addAll(azure.missingLogin());
        return List.copyOf(missing);
    }

    public boolean keep() {
        return keep;
    }

    /** Empty for a local stage. */
    public Optional<BlobFolder> blobFolder() {
        return isAzure() ? Optional.of(resolve().folder()) : Optional.empty();
    }

    BlobStage.Config resolve() {
        if (!missing().isEmpty()) {
            throw new UsageFailure("The stage also needs " + String.join("; ", missing()) + ".");
        }
        String name = container().orElseThrow();
        if (!BlobFolder.isContainerName(name)) {
            throw azure.invalid(
                    "container", "use its bare name: 3 to 63 lower-case letters, digits and single hyphens");
        }
        // A user delegation key lasts seven days at most, and must outlast the SAS.
        if (sasLifetime.toMinutes() < 10 || sasLifetime.compareTo(Duration.ofDays(6)) > 0) {
            throw azure.invalid("sasLifetime", "use a time from 10m to 6d");
        }
        return new BlobStage.Config(azure.resolve(), name, folders(), externalLocation, sasLifetime);
    }

    private Optional<String> container() {
        return azure.agreed("container", given(container), azure.sasUrl().flatMap(AzureUrl::container));
    }

    private List<String> folders() {
        List<String> signed = azure.sasUrl().map(AzureUrl::folders).orElse(List.of());
        List<String> folders = given(path)
                .map(text -> Arrays.asList(StringUtils.split(text, '/')))
                .orElse(signed.isEmpty() ? List.of(DEFAULT_PATH) : signed);
        if (!folders.stream().allMatch(StagedName::isValid)) {
            throw azure.invalid("path", "use folder names of letters, digits, _, - and ., with / between them");
        }
        if (!folders.stream().limit(signed.size()).toList().equals(signed)) {
            throw azure.invalid("path", "it must lie in " + String.join("/", signed) + ", which stage.sas is for");
        }
        return folders;
    }
}
