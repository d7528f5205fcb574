package io.lakeferry.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bodies of messages into files, since a load may need to read them twice. An IOException is a fault of the
 * body, and a Failure one of the disk. Whoever gets a path deletes it.
 */
public record Bodies(Path spool) {
    /** The body, if it is a file on a disk already. */
    static Optional<Path> localFile(Message message) {
        Object body = message.getBody() instanceof WrappedFile<?> wrapped ? wrapped.getFile() : message.getBody();
        return body instanceof File file
                ? Optional.of(file.toPath())
                : body instanceof Path path ? Optional.of(path) : Optional.empty();
    }

    /** The name is that under which the result will be read. */
    Path write(Message message, String name) throws IOException {
        Object body = message.getBody();
        if (body instanceof CharSequence text) {
            return writeText(out -> out.append(text));
        } else if (body instanceof Map<?, ?> row) {
            return writeText(out -> JsonRows.write(List.of(row).iterator(), name, out));
        } else if (body instanceof Iterable<?> rows && !(body instanceof Path)) {
            return writeText(out -> JsonRows.write(rows.iterator(), name, out));
        } else if (body instanceof Iterator<?> rows) {
            return writeText(out -> JsonRows.write(rows, name, out));
        }
        try (InputStream in = stream(message)) {
            return write(in::transferTo);
        }
    }

    private static InputStream stream(Message message) throws IOException {
        Object body = message.getBody();
        if (body instanceof StreamCache cached) {
            cached.reset();
        }
        try {
            return message.getMandatoryBody(InputStream.class);
        } catch (InvalidPayloadException unknown) {
            throw new IOException(
                    "the body is " + kindOf(body) + ", and must be a file, a stream, bytes, text or a list of maps");
        }
    }

    static String kindOf(@Nullable Object value) {
        return value == null ? "null" : "of the type " + value.getClass().getTypeName();
    }

    private Path writeText(IOConsumer<Writer> text) throws IOException {
        return write(bytes -> {
            // Given only the charset, the writer would turn half a surrogate pair into a question mark.
            try (Writer out = new OutputStreamWriter(bytes, UTF_8.newEncoder())) {
                // The byte-order mark overrules the encoding option, which is meant for a sender's bytes.
                out.write('\uFEFF');
                text.accept(out);
            } catch (CharacterCodingException malformed) {
                throw new IOException("its text holds half of a UTF-16 surrogate pair");
            }
        });
    }

    Path write(IOConsumer<OutputStream> content) throws IOException {
        Path file = spool.resolve("body-" + UUID.randomUUID());
        try (OutputStream out = create(file)) {
            content.accept(out);
            return file;
        } catch (IOException | RuntimeException failed) {
            FileUtils.deleteQuietly(file.toFile());
            throw failed;
        }
    }

    private OutputStream create(Path file) {
        try {
            Files.createDirectories(spool);
            return new ProxyOutputStream(Files.newOutputStream(file)) {
                @Override
                protected void handleIOException(IOException failed) {
                    throw cannotWrite(failed);
                }
            };
        } catch (IOException failed) {
            throw cannotWrite(failed);
        }
    }

    private Failure cannotWrite(IOException cause) {
        return new Failure(
                "Cannot write to " + spool + ": " + Causes.explain(cause) + ". Free some space there, and run again.",
                cause);
    }
}
