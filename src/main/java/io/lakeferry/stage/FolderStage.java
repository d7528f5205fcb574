package io.lakeferry.stage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.Finding;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.commons.lang3.SystemUtils;

/** The stage of the embedded warehouse: a local folder, created by the first write. */
final class FolderStage implements Stage {
    /** Java has no exception of its own for a full disk. */
    private static final Pattern DISK_FULL = Pattern.compile("No space left|not enough space|quota exceeded");

    private final Path folder;

    FolderStage(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    @Override
    public String location() {
        return folder.toString().replace(File.separatorChar, '/') + "/";
    }

    @Override
    public String containerLocation() {
        return location();
    }

    @Override
    public Optional<String> inContainer(String blobUri) {
        return Optional.empty();
    }

    @Override
    public boolean createIfAbsent(String name, byte[] content) {
        try {
            boolean created;
            do {
                created = tryToCreate(name, content);
            } while (!created && Files.notExists(file(name), LinkOption.NOFOLLOW_LINKS));
            return created
                    || read(name).filter(held -> Arrays.equals(held, content)).isPresent();
        } catch (IOException failed) {
            throw explain("create " + name, failed);
        }
    }

    @Override
    public Optional<byte[]> read(String name) {
        try {
            return Optional.of(Files.readAllBytes(file(name)));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException failed) {
            throw explain("read " + name, failed);
        }
    }

    @Override
    public List<String> list(String prefix) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith(prefix) && StagedName.isValid(name))
                    .filter(name -> Files.isRegularFile(file(name)))
                    .toList();
        } catch (NoSuchFileException nothingWrittenYet) {
            return List.of();
        } catch (IOException | UncheckedIOException failed) {
            throw explain("list files", failed);
        }
    }

    @Override
    public void bindTo(CamelContext context) {
        context.getRegistry().bind("stageFolder", folder.toFile());
    }

    @Override
    public Map<String, Object> routeHeaders(String name) {
        return Map.of(Exchange.FILE_NAME, name, Exchange.FILE_PATH, file(name));
    }

    @Override
    public Map<String, Object> prepareUpload(String name, Path file, boolean durable) {
        try {
            Path temporary = newTemporary(name);
            linkOrCopy(file.toRealPath(), temporary, durable);
            return Map.of(Exchange.FILE_NAME, name, Exchange.FILE_LOCAL_WORK_PATH, temporary.toString());
        } catch (IOException failed) {
            throw explain("upload " + name, failed);
        }
    }

    @Override
    public boolean meansAbsent(Throwable thrown) {
        return Causes.find(thrown, NoSuchFileException.class).isPresent();
    }

    @Override
    public Failure explain(String action, Throwable thrown) {
        String reason = Causes.explain(thrown);
        String advice = DISK_FULL.matcher(reason).find()
                ? "the disk is full. Free some space, then run again."
                : reason + ". Check that this is a folder that you may write to.";
        return new Failure("Cannot " + action + " in " + location() + ": " + advice, thrown);
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public boolean usesSas() {
        return false;
    }

    @Override
    public String sas() {
        throw new IllegalStateException("A folder has no SAS");
    }

    @Override
    public List<Finding> describeAccess() {
        return List.of(Finding.ok("The stage is the local folder " + location()));
    }

    private Path file(String name) {
        return folder.resolve(StagedName.checked(name));
    }

    /** It starts with the name, so that the listing which cleans up after a batch finds what a crash left. */
    private Path newTemporary(String name) throws IOException {
        Path temporary = file(StagedName.checked(name) + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        Files.createDirectories(folder);
        return temporary;
    }

    /** False if the name is taken, or if another process's clean-up took the temporary file away. */
    private boolean tryToCreate(String name, byte[] content) throws IOException {
        Path temporary = newTemporary(name);
        try {
            writeSynced(new ByteArrayInputStream(content), temporary);
            // Unlike a rename, a link never replaces its target.
            Files.createLink(file(name), temporary);
            syncFolder();
            return true;
        } catch (FileAlreadyExistsException | NoSuchFileException lost) {
            return false;
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static void linkOrCopy(Path source, Path target, boolean durable) throws IOException {
        try (FileChannel channel = FileChannel.open(source, WRITE)) {
            if (durable) {
                channel.force(true);
            }
            Files.createLink(target, source);
        } catch (FileSystemException onAnotherDiskOrReadOnly) {
            try (InputStream content = Files.newInputStream(source)) {
                writeSynced(content, target);
            }
        }
    }

    private static void writeSynced(InputStream content, Path target) throws IOException {
        try (FileChannel channel = FileChannel.open(target, CREATE_NEW, WRITE)) {
            content.transferTo(Channels.newOutputStream(channel));
            channel.force(true);
        } catch (IOException failed) {
            // On a full disk, half a file would keep it full.
            Files.deleteIfExists(target);
            throw failed;
        }
    }

    /** Makes a manifest's name outlast a power cut, and with it the names of its parts. Windows cannot open a folder. */
    private void syncFolder() throws IOException {
        if (!SystemUtils.IS_OS_WINDOWS) {
            try (FileChannel channel = FileChannel.open(folder, READ)) {
                channel.force(true);
            }
        }
    }
}
