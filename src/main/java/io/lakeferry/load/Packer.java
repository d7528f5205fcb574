package io.lakeferry.load;

import io.lakeferry.read.FileResult;
import io.lakeferry.read.Input;
import io.lakeferry.read.RowsDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the files of one batch into parts. Each file that was read is then kept or dropped. */
interface Packer extends AutoCloseable {
    /** Empty for a file that cannot share a statement with those before it. Throws BadFile. */
    Optional<FileResult> read(Input input, int ordinal, @Nullable RowsDigest alreadyLoaded);

    void keepFile();

    void dropFile();

    /** Whether the next file might not fit. */
    boolean isFull();

    /** Empty when the files must be read again, into a new packer. */
    Optional<Cargo> finish();

    @Override
    void close();
}
