package io.lakeferry.read.value;

import io.lakeferry.read.format.Shown;
import org.jspecify.annotations.Nullable;

/** A value that a message may name, and where it stands. */
record Sighting(String file, long line, String value) {
    static @Nullable Sighting first(@Nullable Sighting earlier, @Nullable Sighting later) {
        return earlier != null ? earlier : later;
    }

    /** The start of a message about this value. */
    String in(String column) {
        return file + ", line " + line + ", column " + column + ": " + Shown.value(value);
    }

    String described() {
        return Shown.value(value) + " (" + file + ", line " + line + ")";
    }
}
