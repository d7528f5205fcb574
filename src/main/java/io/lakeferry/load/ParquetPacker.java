package io.lakeferry.load;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.FirstRejects;
import io.lakeferry.read.Input;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.read.Verdict;
import io.lakeferry.read.parquet.ParquetReader;
import io.lakeferry.warehouse.Copy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Stages each Parquet file as one Parquet part: the file itself where that loses nothing. */
final class ParquetPacker implements Packer {
    private static final int BUFFER_BYTES = 64 << 10;

    private final ParquetReader reader;
    private final Uploads uploads;
    private final Path copy;
    private final Consumer<Verdict.Ready> whenReady;
    private final PartWriter rejects;
    private final List<String> parts = new ArrayList<>();
    private FirstRejects firstRejects = new FirstRejects();

    /** The footer comes last, so each file is first copied to this path. */
    ParquetPacker(ParquetReader reader, Uploads uploads, Path copy, Consumer<Verdict.Ready> whenReady) {
        this.reader = reader;
        this.uploads = uploads;
        this.copy = copy;
        this.whenReady = whenReady;
        this.rejects = new PartWriter(uploads);
    }

    /** A Parquet file cannot grow, so it is known by its bytes, whichever way it goes. */
    @Override
    public Optional<FileResult> read(Input input, int ordinal, @Nullable RowsDigest alreadyLoaded) {
        try {
            save(input);
            return reader.read(input.name(), copy, ordinal, new Rejects()).map(result -> {
                List<String> notes = new ArrayList<>(result.notes());
                notes.addAll(firstRejects.notes());
                return new FileResult(
                        result.rows(),
                        result.rejected(),
                        new RowsDigest(Copy.UNCOUNTED, ""),
                        result.mapping(),
                        notes,
                        result.choices());
            });
        } catch (IOException unwritable) {
            throw uploads.cannotWrite(unwritable);
        }
    }

    private void save(Input input) throws IOException {
        try (OutputStream out = FileUtils.newOutputStream(copy.toFile(), false);
                InputStream in = new ProxyInputStream(input.open()) {
                    @Override
                    protected void handleIOException(IOException unreadable) {
                        throw BadFile.unreadable(input.name(), unreadable);
                    }
                }) {
            IOUtils.copy(in, out, BUFFER_BYTES);
        }
    }

    private final class Rejects implements ParquetReader.Rejects {
        @Override
        public void write(byte[] bytes, int length) {
            firstRejects.write(bytes, length);
            rejects.write(bytes, length);
        }

        @Override
        public void clear() {
            dropRejects();
        }
    }

    @Override
    public void keepFile() {
        reader.keep();
        try {
            Uploads.Part part = uploads.newPart(".parquet");
            Files.copy(copy, part.out());
            uploads.send(part);
            parts.add(part.name());
        } catch (IOException unwritable) {
            throw uploads.cannotWrite(unwritable);
        }
        rejects.keepFile();
    }

    @Override
    public void dropFile() {
        dropRejects();
        FileUtils.deleteQuietly(copy.toFile());
    }

    private void dropRejects() {
        rejects.dropFile();
        firstRejects = new FirstRejects();
    }

    @Override
    public boolean isFull() {
        return parts.size() == Copy.MAX_PARTS || rejects.partsStarted() >= Copy.MAX_PARTS / 4;
    }

    @Override
    public Optional<Cargo> finish() {
        if (!(reader.verdict() instanceof Verdict.Ready ready)) {
            return Optional.empty();
        }
        whenReady.accept(ready);
        return Optional.of(new Cargo(
                List.copyOf(parts),
                rejects.finish(),
                ready.columns(),
                null,
                reader.layout().fields()));
    }

    @Override
    public void close() {
        dropFile();
        rejects.close();
        reader.close();
    }
}
