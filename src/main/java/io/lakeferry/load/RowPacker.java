package io.lakeferry.load;

import io.lakeferry.read.BatchReader;
import io.lakeferry.read.FileResult;
import io.lakeferry.read.FirstRejects;
import io.lakeferry.read.Input;
import io.lakeferry.read.RowsDigest;
import io.lakeferry.read.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stages checked rows, and rejected ones, as compressed CSV. */
final class RowPacker implements Packer {
    /** Leaves three quarters of COPY's limit to the last file. */
    private static final int PARTS_BEFORE_LAST_FILE = 250;

    private final BatchReader reader;
    private final Consumer<Verdict.Ready> whenReady;
    private final PartWriter rows;
    private final PartWriter rejects;

    RowPacker(BatchReader reader, Uploads uploads, Consumer<Verdict.Ready> whenReady) {
        this.reader = reader;
        this.whenReady = whenReady;
        this.rows = new PartWriter(uploads);
        this.rejects = new PartWriter(uploads);
    }

    @Override
    public Optional<FileResult> read(Input input, int ordinal, @Nullable RowsDigest alreadyLoaded) {
        FirstRejects firstRejects = new FirstRejects();
        Optional<FileResult> read = reader.read(input, ordinal, alreadyLoaded, rows, (bytes, length) -> {
            firstRejects.write(bytes, length);
            rejects.write(bytes, length);
        });
        return read.map(result -> {
            List<String> notes = new ArrayList<>(result.notes());
            notes.addAll(firstRejects.notes());
            return new FileResult(
                    result.rows(), result.rejected(), result.digest(), result.mapping(), notes, result.choices());
        });
    }

    @Override
    public void keepFile() {
        rows.keepFile();
        rejects.keepFile();
    }

    @Override
    public void dropFile() {
        rows.dropFile();
        rejects.dropFile();
    }

    @Override
    public boolean isFull() {
        return Math.max(rows.partsStarted(), rejects.partsStarted()) >= PARTS_BEFORE_LAST_FILE;
    }

    @Override
    public Optional<Cargo> finish() {
        if (!(reader.finish() instanceof Verdict.Ready ready)) {
            return Optional.empty();
        }
        whenReady.accept(ready);
        return Optional.of(new Cargo(rows.finish(), rejects.finish(), ready.columns(), null));
    }

    @Override
    public void close() {
        rows.close();
        rejects.close();
    }
}
