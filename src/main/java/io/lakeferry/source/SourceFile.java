package io.lakeferry.source;

import java.io.IOException;
import java.io.InputStream;

/** One file, as it was when it was listed. */
public interface SourceFile {
    /** What the file is known by. It holds no credentials, glob or route id. */
    String address();

    /** How messages name it. It ends with the file's own name. */
    String name();

    long size();

    /** Changes whenever the content may have, and costs no read. */
    String stamp();

    InputStream open() throws IOException;

    /** Whether it has changed or gone since it was listed. */
    boolean hasChanged();

    /** A message without a name cannot be told from its own repeat, so equal ones all load. */
    default boolean isAnonymous() {
        return false;
    }
}
