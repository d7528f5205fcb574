package io.lakeferry.stage;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import io.lakeferry.azure.Access;
import io.lakeferry.azure.AzureAccount;
import io.lakeferry.azure.AzureClients;
import io.lakeferry.azure.AzureLogin;
import io.lakeferry.azure.BlobErrors;
import io.lakeferry.azure.BlobFolder;
import io.lakeferry.azure.GivenSas;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.Finding;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.component.azure.storage.blob.BlobComponent;
import org.apache.camel.component.azure.storage.blob.BlobConstants;
import org.apache.camel.util.function.Suppliers;

/** The stage in a folder of a Blob container. It asks for no right on the container itself, nor on the account. */
final class BlobStage implements Stage {
    record Config(
            AzureAccount account,
            String container,
            List<String> folders,
            boolean externalLocation,
            Duration sasLifetime) {
        BlobFolder folder() {
            return new BlobFolder(account, container, folders);
        }
    }

    private final Config config;
    private final Clock clock;
    private final String folder;
    private final Supplier<BlobServiceClient> service;
    private final SasSigner signer;
    private final BlobErrors errors;

    BlobStage(Config config, Clock clock) {
        this.config = config;
        this.clock = clock;
        this.folder = config.folder().prefix();
        this.service = Suppliers.memorize(() -> AzureClients.blobService(config.account()));
        this.signer = new SasSigner(config, clock);
        this.errors = new BlobErrors(config.folder(), Access.WRITE, "stage.container", clock);
    }

    @Override
    public String location() {
        return containerLocation() + folder;
    }

    @Override
    public String containerLocation() {
        return config.folder().containerUri();
    }

    @Override
    public Optional<String> inContainer(String blobUri) {
        return Optional.of(blobUri)
                .filter(uri -> uri.startsWith(containerLocation()) && copyReadsContainer())
                .map(uri -> uri.substring(containerLocation().length()));
    }

    /** Of an external location we know only that it covers the stage. */
    private boolean copyReadsContainer() {
        return config.externalLocation()
                ? folder.isEmpty()
                : !(config.account().login() instanceof GivenSas given) || given.coversContainer();
    }

    @Override
    public boolean createIfAbsent(String name, byte[] content) {
        BlobClient blob = blob(name);
        try {
            blob.getBlockBlobClient().upload(BinaryData.fromBytes(content), false);
            return true;
        } catch (RuntimeException thrown) {
            if (List.of("BlobAlreadyExists", "ConditionNotMet").contains(BlobErrors.code(thrown))) {
                return read(name).filter(held -> Arrays.equals(held, content)).isPresent();
            }
            throw explain("create " + name, thrown);
        }
    }

    @Override
    public Optional<byte[]> read(String name) {
        BlobClient blob = blob(name);
        try {
            return Optional.of(blob.downloadContent().toBytes());
        } catch (RuntimeException thrown) {
            if (meansAbsent(thrown)) {
                return Optional.empty();
            }
            throw explain("read " + name, thrown);
        }
    }

    @Override
    public List<String> list(String prefix) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(folder + prefix)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        try {
            return container().listBlobsByHierarchy("/", options, null).stream()
                    .filter(item -> !BlobFolder.isFolder(item))
                    .map(item -> item.getName().substring(folder.length()))
                    .filter(StagedName::isValid)
                    .toList();
        } catch (RuntimeException thrown) {
            throw explain("list files", thrown);
        }
    }

    @Override
    public void warmUp() {
        container();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void bindTo(CamelContext context) {
        // Camel would hand this client to users' own Blob endpoints too, whichever account they name.
        context.getComponent("azure-storage-blob", BlobComponent.class).setAutowiredEnabled(false);
        context.getRegistry().bind("blobClient", service.get());
    }

    @Override
    public Map<String, Object> routeHeaders(String name) {
        return Map.of(BlobConstants.BLOB_CONTAINER_NAME, config.container(), BlobConstants.BLOB_NAME, blobName(name));
    }

    @Override
    public Map<String, Object> prepareUpload(String name, Path file, boolean durable) {
        return routeHeaders(name);
    }

    @Override
    public boolean meansAbsent(Throwable thrown) {
        return BlobErrors.code(thrown).equals("BlobNotFound");
    }

    @Override
    public Failure explain(String action, Throwable thrown) {
        return new Failure("Cannot " + action + " in " + location() + ": " + errors.reason(action, thrown), thrown);
    }

    @Override
    public boolean usesSas() {
        return !config.externalLocation();
    }

    @Override
    public String sas() {
        try {
            return config.account().login() instanceof GivenSas given ? given.token() : signer.sign(service.get());
        } catch (RuntimeException thrown) {
            // Signing with the account key is only arithmetic.
            throw explain(BlobErrors.ASK_FOR_KEY, thrown);
        }
    }

    @Override
    public List<Finding> describeAccess() {
        AzureAccount account = config.account();
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("The stage is %s, reached at %s%s with %s."
                .formatted(location(), account.endpoint(), account.throughProxy(), account.login())));
        findings.addAll(config.folder().describeLogin(clock.instant()));
        findings.add(Finding.ok("COPY INTO " + warehouseAccess() + "."));
        return findings;
    }

    private String warehouseAccess() {
        if (config.externalLocation()) {
            return "carries no SAS: the warehouse reads through a Unity Catalog external location";
        }
        AzureLogin login = config.account().login();
        return login instanceof GivenSas
                ? "carries the given SAS, with all its rights"
                : "carries a new SAS that can only read and list, for %d minutes, signed with %s"
                        .formatted(
                                config.sasLifetime().toMinutes(),
                                login instanceof AzureLogin.Entra ? "a user delegation key" : login);
    }

    private String blobName(String name) {
        return folder + StagedName.checked(name);
    }

    private BlobClient blob(String name) {
        return container().getBlobClient(blobName(name));
    }

    private BlobContainerClient container() {
        return service.get().getBlobContainerClient(config.container());
    }
}
