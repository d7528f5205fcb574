package io.lakeferry.read;

import java.io.IOException;
import java.io.InputStream;

/** A file to read. */
public interface Input {
    /** The name as messages show it. It also tells the files of a batch apart from one pass to the next. */
    String name();

    /** Called at most once for each read. The reader closes the stream. */
    InputStream open() throws IOException;
}
