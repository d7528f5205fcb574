package io.lakeferry.source;

import io.lakeferry.failure.Failure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.WrappedFile;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The body of a stock Camel message, as a source of one file. */
public final class MessageSource implements Source {
    private final SourceFile file;
    private final @Nullable Path spooled;

    private MessageSource(SourceFile file, @Nullable Path spooled) {
        this.file = file;
        this.spooled = spooled;
    }

    /** A stream is written to the spool folder, since a load may need to read it twice. */
    public static MessageSource of(Exchange exchange, Path spool) throws IOException, InvalidPayloadException {
        Message message = exchange.getMessage();
        Object body = message.getBody() instanceof WrappedFile<?> wrapped ? wrapped.getFile() : message.getBody();
        if (body instanceof File local) {
            Path path = local.toPath().toAbsolutePath().normalize();
            return new MessageSource(
                    LocalFile.at(path, Path.of("").toAbsolutePath()).orElseThrow(), null);
        }
        String id = UUID.randomUUID().toString();
        Path spooled = spool.resolve("message-" + id);
        try (InputStream in = message.getMandatoryBody(InputStream.class)) {
            FileUtils.copyToFile(in, spooled.toFile());
        } catch (IOException failed) {
            Files.deleteIfExists(spooled);
            throw failed;
        }
        String fileName = message.getHeader(Exchange.FILE_NAME, String.class);
        String name = fileName == null ? "message-" + id : fileName;
        return new MessageSource(
                new Spooled(origin(exchange) + "/" + name, name, Files.size(spooled), id, spooled, fileName == null),
                spooled);
    }

    /** The consuming endpoint, without its password and options. */
    private static String origin(Exchange exchange) {
        if (exchange.getFromEndpoint() == null) {
            return "message:";
        }
        String uri = StringUtils.substringBefore(exchange.getFromEndpoint().getEndpointUri(), "?");
        return uri.replaceFirst("//([^/:@]*):.*@", "//$1@");
    }

    /** After a success the stock source moves or deletes whatever has the name by then. */
    public void requireUnchanged() {
        if (file.hasChanged()) {
            throw new Failure(
                    file.name() + " changed while it was loaded, so it is left for its source to deliver again.");
        }
    }

    @Override
    public String description() {
        return file.address();
    }

    @Override
    public Listing list() {
        return new Listing(List.of(file));
    }

    @Override
    public boolean listsEverything() {
        return false;
    }

    @Override
    public void close() {
        if (spooled != null) {
            FileUtils.deleteQuietly(spooled.toFile());
        }
    }

    /** Its stamp is new each time, so a message that comes again is compared by content. */
    private record Spooled(String address, String name, long size, String stamp, Path path, boolean isAnonymous)
            implements SourceFile {
        @Override
        public InputStream open() throws IOException {
            return Files.newInputStream(path);
        }

        @Override
        public boolean hasChanged() {
            return false;
        }
    }
}
