package io.lakeferry.source.inbox;

import com.azure.core.util.Context;
import com.azure.core.util.polling.LongRunningOperationStatus;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobBeginCopySourceRequestConditions;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.CopyStatusType;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlobBeginCopyOptions;
import io.lakeferry.azure.BlobErrors;
import io.lakeferry.azure.BlobFolder;
import io.lakeferry.azure.GivenSas;
import io.lakeferry.failure.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** A container. A path is a slash and a blob's name, and a stamp is the blob's ETag. */
final class BlobPlace implements Place {
    /** The parts and manifests of any Lakeferry that stages here, in whichever folder. */
    private static final Pattern STAGED =
            Pattern.compile("[a-z0-9_]+-[0-9a-f]{16}-\\d{10}-(manifest\\.csv|[0-9a-f]{32}.*)");

    /** On an archived blob, the ETag of its original. By it a move that broke off knows its own copy. */
    private static final String ORIGINAL = "lakeferry_original";

    private static final Set<String> CHANGED = Set.of("ConditionNotMet", "SourceConditionNotMet");
    private static final Set<String> ABOUT_ONE_BLOB = Set.of(
            "BlobArchived",
            "BlobBeingRehydrated",
            "BlobImmutableDueToPolicy",
            "BlobImmutableDueToLegalHold",
            "LeaseIdMissing",
            "SnapshotsPresent");
    private static final Duration COPY_POLL = Duration.ofMillis(100);
    private static final Duration LONGEST_COPY = Duration.ofMinutes(10);

    private final String root;
    private final BlobFolder folder;
    private final Supplier<BlobContainerClient> container;
    private final BlobErrors errors;

    /** The root is what addresses start with. */
    BlobPlace(String root, BlobFolder folder, Supplier<BlobContainerClient> container, BlobErrors errors) {
        this.root = root;
        this.folder = folder;
        this.container = container;
        this.errors = errors;
    }

    @Override
    public String address(String path) {
        return root + path;
    }

    @Override
    public List<Entry> list(String path, Predicate<String> wanted) throws IOException {
        ListBlobsOptions options = inside(path).setDetails(new BlobListDetails().setRetrieveMetadata(true));
        // A directory may be listed both as a prefix and as a blob.
        Set<Entry> entries = new LinkedHashSet<>();
        return ask("list", path, () -> {
            for (BlobItem item : container.get().listBlobsByHierarchy("/", options, null)) {
                String name = Strings.CS.removeEnd(
                        item.getName().substring(options.getPrefix().length()), "/");
                if (!name.isEmpty()
                        && wanted.test(name)
                        && !STAGED.matcher(name).matches()) {
                    entries.add(entry(Names.asFolder(path) + name, item));
                    Place.requireFewEnough(entries.size());
                }
            }
            return List.copyOf(entries);
        });
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        boolean holdsBlobs = path.equals("/")
                || ask(
                        "list",
                        path,
                        () -> container
                                .get()
                                .listBlobsByHierarchy("/", inside(path).setMaxResultsPerPage(1), null)
                                .iterator()
                                .hasNext());
        if (holdsBlobs) {
            return Optional.of(folder(path));
        }
        return properties(path)
                .filter(blob -> !STAGED.matcher(Names.last(path)).matches())
                .map(blob -> BlobFolder.marksFolder(blob.getMetadata())
                        ? folder(path)
                        : file(path, blob.getBlobSize(), blob.getLastModified(), blob.getETag()));
    }

    @Override
    public boolean changedWhileRead(Entry file) {
        try {
            return asListed(file).isEmpty();
        } catch (IOException gone) {
            return true;
        }
    }

    @Override
    public InputStream open(Entry file) {
        return new RangeStream(file.size(), (offset, length) -> download(file, offset, length));
    }

    private byte[] download(Entry file, long offset, int length) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(length);
        ask(
                "read",
                file.path(),
                () -> blob(file.path())
                        .downloadStreamWithResponse(
                                bytes,
                                new BlobRange(offset, (long) length),
                                new DownloadRetryOptions()
                                        .setMaxRetryRequests(folder.account().retries()),
                                unchanged(file),
                                false,
                                null,
                                Context.NONE));
        if (bytes.size() != length) {
            throw new Failure("Cannot read " + address(file.path()) + ": " + bytes.size() + " bytes came in place of "
                    + length + ". Check for a proxy that alters downloads.");
        }
        return bytes.toByteArray();
    }

    @Override
    public boolean moveIfUnchanged(Entry file, String to) throws IOException {
        Optional<BlobProperties> original = asListed(file);
        if (original.isEmpty() || !copy(file, original.get(), to)) {
            return false;
        }
        try {
            delete(file);
            return true;
        } catch (NoSuchFileException deletedByAnEarlierTry) {
            return true;
        } catch (Changed rewrittenMeanwhile) {
            // The copy stays: it is the version that was loaded.
            return false;
        }
    }

    private boolean copy(Entry file, BlobProperties original, String to) throws IOException {
        Map<String, String> metadata = new HashMap<>(original.getMetadata());
        metadata.put(ORIGINAL, file.stamp());
        String sas = folder.account().login() instanceof GivenSas given ? "?" + given.token() : "";
        BlobBeginCopyOptions options = new BlobBeginCopyOptions(
                        blob(file.path()).getBlobUrl() + sas)
                .setMetadata(metadata)
                .setPollInterval(COPY_POLL)
                .setSourceRequestConditions(new BlobBeginCopySourceRequestConditions()
                        .setIfMatch(unchanged(file).getIfMatch()))
                .setDestinationRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
        try {
            LongRunningOperationStatus status = ask(
                    "copy",
                    file.path(),
                    () -> blob(to).beginCopy(options)
                            .waitForCompletion(LONGEST_COPY)
                            .getStatus());
            if (!status.equals(LongRunningOperationStatus.SUCCESSFULLY_COMPLETED)) {
                throw new IOException("its copy ended as " + status);
            }
            return true;
        } catch (Changed | FileAlreadyExistsException unmet) {
            // Azure does not always say which of the two conditions it was.
            BlobProperties there = properties(to).orElse(null);
            if (there == null) {
                return false;
            } else if (!file.stamp().equals(there.getMetadata().get(ORIGINAL))
                    || !CopyStatusType.SUCCESS.equals(there.getCopyStatus())) {
                throw new FileAlreadyExistsException(to);
            }
            return true;
        }
    }

    @Override
    public boolean deleteIfUnchanged(Entry file) throws IOException {
        try {
            delete(file);
            return true;
        } catch (NoSuchFileException | Changed notAsListed) {
            return false;
        }
    }

    @Override
    public void close() {}

    private void delete(Entry file) throws IOException {
        ask(
                "delete",
                file.path(),
                () -> blob(file.path()).deleteWithResponse(null, unchanged(file), null, Context.NONE));
    }

    private Optional<BlobProperties> asListed(Entry file) throws IOException {
        return properties(file.path()).filter(now -> stamp(now.getETag()).equals(file.stamp()));
    }

    private Optional<BlobProperties> properties(String path) throws IOException {
        try {
            return Optional.of(ask("look at", path, () -> blob(path).getProperties()));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    private <T> T ask(String action, String path, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (RuntimeException thrown) {
            String code = BlobErrors.code(thrown);
            if (code.equals("BlobNotFound")) {
                throw new NoSuchFileException(address(path));
            } else if (code.equals("BlobAlreadyExists") || code.equals("TargetConditionNotMet")) {
                throw new FileAlreadyExistsException(address(path));
            } else if (CHANGED.contains(code)) {
                throw new Changed();
            } else if (ABOUT_ONE_BLOB.contains(code)) {
                throw new IOException(errors.reason(action, thrown));
            }
            throw new Failure("Cannot " + action + " " + address(path) + ": " + errors.reason(action, thrown), thrown);
        }
    }

    private BlobClient blob(String path) {
        return container.get().getBlobClient(path.substring(1));
    }

    private static ListBlobsOptions inside(String path) {
        return new ListBlobsOptions().setPrefix(Names.asFolder(path).substring(1));
    }

    private static BlobRequestConditions unchanged(Entry file) {
        return new BlobRequestConditions().setIfMatch('"' + file.stamp() + '"');
    }

    private static Entry entry(String path, BlobItem item) {
        BlobItemProperties blob = item.getProperties();
        return BlobFolder.isFolder(item)
                ? folder(path)
                : file(path, blob.getContentLength(), blob.getLastModified(), blob.getETag());
    }

    private static Entry file(String path, long size, OffsetDateTime modified, String eTag) {
        return new Entry(path, false, size, modified.toInstant(), stamp(eTag));
    }

    private static Entry folder(String path) {
        return new Entry(path, true, 0, Instant.EPOCH, "");
    }

    /** Headers quote an ETag, and listings do not. */
    private static String stamp(String eTag) {
        return StringUtils.strip(eTag, "\"");
    }

    private static final class Changed extends IOException {
        private static final long serialVersionUID = 1;

        Changed() {
            super("it was rewritten after it was listed");
        }
    }
}
