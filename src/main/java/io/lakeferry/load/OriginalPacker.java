package io.lakeferry.load;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.Input;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.warehouse.Copy;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/** Stages each file as it is, as one part. */
final class OriginalPacker implements Packer {
    /** The warehouse picks its decompressor by the extension. */
    private static final Pattern EXTENSION = Pattern.compile("(\\.[a-z0-9]{1,8}){0,2}$");

    private final Copy.AsGiven format;
    private final Uploads uploads;
    private final List<String> parts = new ArrayList<>();
    private Uploads.@Nullable Part current;

    OriginalPacker(Copy.AsGiven format, Uploads uploads) {
        this.format = format;
        this.uploads = uploads;
    }

    @Override
    public Optional<FileResult> read(Input input, int ordinal, @Nullable RowsDigest alreadyLoaded) {
        Matcher extension = EXTENSION.matcher(input.name().toLowerCase(Locale.ROOT));
        current = uploads.newPart(extension.find() ? extension.group() : "");
        try (InputStream in = input.open()) {
            long size = in.transferTo(new ProxyOutputStream(current.out()) {
                @Override
                protected void handleIOException(IOException unwritable) {
                    throw uploads.cannotWrite(unwritable);
                }
            });
            long rows = size == 0 ? 0 : Copy.UNCOUNTED;
            return Optional.of(new FileResult(rows, 0, new RowsDigest(rows, ""), List.of(), List.of(), Map.of()));
        } catch (IOException unreadable) {
            throw BadFile.unreadable(input.name(), unreadable);
        }
    }

    @Override
    public void keepFile() {
        Uploads.Part part = Objects.requireNonNull(current);
        uploads.send(part);
        parts.add(part.name());
        current = null;
    }

    @Override
    public void dropFile() {
        if (current != null) {
            uploads.abandon(current);
            current = null;
        }
    }

    @Override
    public boolean isFull() {
        return parts.size() == Copy.MAX_PARTS;
    }

    @Override
    public Optional<Cargo> finish() {
        return Optional.of(new Cargo(List.copyOf(parts), List.of(), List.of(), format));
    }

    @Override
    public void close() {
        dropFile();
    }
}
