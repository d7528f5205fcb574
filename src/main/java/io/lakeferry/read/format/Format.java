package io.lakeferry.read.format;

import java.io.IOException;
import java.io.InputStream;

/** Turns a file's bytes into records. A format applies no value rule, and throws {@link BadFile} for broken structure. */
public interface Format {
    /** Hands over each table that the file holds, in order. The caller closes the stream. */
    void read(String name, InputStream in, Members members) throws IOException;

    /** Takes what a file holds. */
    interface Members {
        /** Reads one member to its end before it returns. */
        void accept(Records member) throws IOException;

        /** Reports what was skipped outside any member. */
        void note(String note);
    }
}
