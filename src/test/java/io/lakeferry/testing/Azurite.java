package io.lakeferry.testing;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Azure's Blob storage emulator on a free loopback port, with one account whose key is random. */
public final class Azurite implements AutoCloseable {
    private static final String ACCOUNT = "lakeferrytest";
    private static final Path MANIFESTS = Path.of("src", "test", "azurite");
    private static final Path INSTALLED = Path.of("target", "azurite");
    private static final Pattern LISTENING = Pattern.compile("successfully listens on (\\S+)");

    /** The pipe closes however the JVM ends, also when it is killed and no shutdown hook runs. */
    private static final String EXIT_WITH_PARENT =
            "data:text/javascript,process.stdin.on('end',()=>process.exit()).resume()";

    private static Azurite shared;

    private final String key = randomKey();
    private final Process process;
    private final String endpoint;
    private final BlobServiceClient service;

    private Azurite(List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of("node", "--import", EXIT_WITH_PARENT, install().toString()));
        command.addAll(List.of("--blobHost", "127.0.0.1", "--blobPort", "0", "--inMemoryPersistence"));
        command.addAll(List.of("--disableTelemetry", "--skipApiVersionCheck", "--silent"));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ":" + key);
        process = builder.start();
        endpoint = awaitAddress(process) + "/" + ACCOUNT;
        service = new BlobServiceClientBuilder()
                .endpoint(endpoint)
                .credential(new StorageSharedKeyCredential(ACCOUNT, key))
                .buildClient();
    }

    /** The one that all tests in this JVM share. It ends with the JVM. */
    public static synchronized Azurite shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** One of the caller's own, with further command-line arguments. */
    public static Azurite start(String... arguments) {
        try {
            return new Azurite(List.of(arguments));
        } catch (IOException failed) {
            throw new UncheckedIOException("Cannot start Azurite. It needs Node 20 or later, and npm.", failed);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    /** The account's Blob URL, without a final slash. */
    public String endpoint() {
        return endpoint;
    }

    public String account() {
        return ACCOUNT;
    }

    public String key() {
        return key;
    }

    /** Creates an empty container and gives its name. */
    public String newContainer() {
        return service.createBlobContainer("c" + UUID.randomUUID()).getBlobContainerName();
    }

    public BlobServiceClient service() {
        return service;
    }

    public BlobContainerClient container(String container) {
        return service.getBlobContainerClient(container);
    }

    /** The full name of every blob in the container, sorted. */
    public List<String> blobs(String container) {
        return container(container).listBlobs().stream().map(BlobItem::getName).toList();
    }

    /** A container SAS, without a leading question mark. The permissions are letters, such as {@code rcwdl}. */
    public String sas(String container, String permissions, Instant expiry) {
        return container(container)
                .generateSas(new BlobServiceSasSignatureValues(
                        expiry.atOffset(ZoneOffset.UTC), BlobContainerSasPermission.parse(permissions)));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** The copy of the lock file that is made last marks a finished install of that very version. */
    /** The lock keeps out the other JVM that runs tests. */
    private static synchronized Path install() throws IOException, InterruptedException {
        try (FileChannel turn =
                FileChannel.open(Path.of(INSTALLED + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            return installUnlessCurrent();
        }
    }

    private static Path installUnlessCurrent() throws IOException, InterruptedException {
        Path lock = MANIFESTS.resolve("package-lock.json");
        Path finished = INSTALLED.resolve("installed-lock.json");
        if (Files.notExists(finished) || Files.mismatch(lock, finished) != -1) {
            Files.createDirectories(INSTALLED);
            for (String manifest : List.of("package.json", "package-lock.json")) {
                Files.copy(
                        MANIFESTS.resolve(manifest), INSTALLED.resolve(manifest), StandardCopyOption.REPLACE_EXISTING);
            }
            String npm = System.getProperty("os.name").startsWith("Windows") ? "npm.cmd" : "npm";
            Process install = new ProcessBuilder(
                            npm, "ci", "--ignore-scripts", "--no-audit", "--no-update-notifier", "--prefer-offline")
                    .directory(INSTALLED.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(install.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (install.waitFor() != 0) {
                throw new IOException("npm ci failed:\n" + output);
            }
            Files.copy(lock, finished, StandardCopyOption.REPLACE_EXISTING);
        }
        return INSTALLED.resolve("node_modules/azurite/dist/src/blob/main.js");
    }

    private static String awaitAddress(Process process) throws IOException {
        BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
        StringBuilder seen = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher listening = LISTENING.matcher(line);
            if (listening.find()) {
                return listening.group(1);
            }
            seen.append('\n').append(line);
        }
        throw new IOException("Azurite ended before it listened:" + seen);
    }

    private static String randomKey() {
        byte[] bytes = new byte[64];
        new SecureRandom().nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
