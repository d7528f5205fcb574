package io.lakeferry.source;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.PartialFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The body of a stock Camel message, as a file. Closing deletes its copy, if it needed one. */
public final class MessageFile implements AutoCloseable {
    /** The header with which a sender names a message, so that it loads once. */
    public static final String ID = "LakeferryMessageId";

    private static final int LONGEST_ID = 200;

    private final SourceFile file;
    private final @Nullable Path copy;

    private MessageFile(SourceFile file, @Nullable Path copy) {
        this.file = file;
        this.copy = copy;
    }

    /** Throws a PartialFailure for a message that cannot load as it is. */
    public static MessageFile of(Exchange exchange, Bodies bodies) {
        Message message = exchange.getMessage();
        String id = id(message);
        String fileName = StringUtils.defaultIfEmpty(message.getHeader(Exchange.FILE_NAME, String.class), null);
        String stamp = UUID.randomUUID().toString();
        String name = Objects.requireNonNullElse(fileName, "message-" + Objects.requireNonNullElse(id, stamp));
        String address = id == null ? origin(exchange) + "/" + name : "message:" + id;
        try {
            Optional<Path> local = Bodies.localFile(message);
            if (local.isEmpty()) {
                Path copy = bodies.write(message, name);
                boolean anonymous = id == null && fileName == null;
                return new MessageFile(new Body(address, name, stamp, at(copy), anonymous, id != null), copy);
            }
            LocalFile file = at(local.get());
            return new MessageFile(id == null ? file : new Body(address, file.name(), stamp, file, false, true), null);
        } catch (IOException unfit) {
            throw new PartialFailure(name + " cannot be loaded: " + Causes.explain(unfit) + ".");
        }
    }

    private static @Nullable String id(Message message) {
        Object header = message.getHeader(ID);
        String id = StringUtils.defaultIfEmpty(message.getHeader(ID, String.class), null);
        if (header instanceof Iterable || (id != null && !id.matches("\\P{Cc}{1," + LONGEST_ID + "}"))) {
            throw new PartialFailure(
                    "A message's id must be one line of at most " + LONGEST_ID + " characters. Give it another.");
        }
        return id;
    }

    private static LocalFile at(Path path) throws IOException {
        return LocalFile.at(path.toAbsolutePath().normalize(), Path.of("").toAbsolutePath())
                .orElseThrow(() -> new IOException(path + " is not a regular file"));
    }

    /** The consuming endpoint, without its password and options. */
    private static String origin(Exchange exchange) {
        if (exchange.getFromEndpoint() == null) {
            return "camel:";
        }
        String uri = StringUtils.substringBefore(exchange.getFromEndpoint().getEndpointUri(), "?");
        return uri.replaceFirst("//([^/:@]*):.*@", "//$1@");
    }

    public SourceFile file() {
        return file;
    }

    /** After a success the stock source moves or deletes whatever has the name by then. */
    public void requireUnchanged() {
        if (file.hasChanged()) {
            throw new Failure(
                    file.name() + " changed while it was loaded, so it is left for its source to deliver again.");
        }
    }

    @Override
    public void close() {
        if (copy != null) {
            FileUtils.deleteQuietly(copy.toFile());
        }
    }

    /** Its stamp is new each time, so a message that comes again is compared by content. */
    private record Body(
            String address, String name, String stamp, LocalFile content, boolean isAnonymous, boolean hasId)
            implements SourceFile {
        @Override
        public long size() {
            return content.size();
        }

        @Override
        public InputStream open() throws IOException {
            return content.open();
        }

        @Override
        public boolean hasChanged() {
            return content.hasChanged();
        }
    }
}
