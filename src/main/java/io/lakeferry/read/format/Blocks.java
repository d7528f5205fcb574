package io.lakeferry.read.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Records in blocks, in order. Only the reader's calling thread asks for them. */
@FunctionalInterface
public interface Blocks {
    /** Null at the end, and on every call after it. */
    @Nullable
    Block next() throws IOException;
}
