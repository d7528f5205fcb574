package io.lakeferry.load;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.Content;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.Input;
import io.lakeferry.read.RowsDigest;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells Parquet files from the others. One statement reads one format, so the first file that is kept decides. */
final class ContentPacker implements Packer {
    private final Packer rows;
    private final Packer parquet;
    private Packer current;
    private @Nullable Packer chosen;

    ContentPacker(Packer rows, Packer parquet) {
        this.rows = rows;
        this.parquet = parquet;
        this.current = rows;
    }

    private record Opened(String name, InputStream open) implements Input {}

    @Override
    public Optional<FileResult> read(Input input, int ordinal, @Nullable RowsDigest alreadyLoaded) {
        try (PushbackInputStream in = new PushbackInputStream(input.open(), Content.HEAD_BYTES)) {
            byte[] head = in.readNBytes(Content.HEAD_BYTES);
            in.unread(head);
            current = Content.isParquet(head) ? parquet : rows;
            return chosen == null || chosen.equals(current)
                    ? current.read(new Opened(input.name(), in), ordinal, alreadyLoaded)
                    : Optional.empty();
        } catch (IOException unreadable) {
            throw BadFile.unreadable(input.name(), unreadable);
        }
    }

    @Override
    public void keepFile() {
        chosen = current;
        current.keepFile();
    }

    @Override
    public void dropFile() {
        current.dropFile();
    }

    @Override
    public boolean isFull() {
        return chosen != null && chosen.isFull();
    }

    @Override
    public Optional<Cargo> finish() {
        return Objects.requireNonNullElse(chosen, rows).finish();
    }

    @Override
    public void close() {
        try (rows) {
            parquet.close();
        }
    }
}
