package io.lakeferry.load;

import java.util.Locale;

/** What a batch does to its table. Manifests and history store these names. */
enum Action {
    APPEND,
    /** Corrected files take the place of their own rows. */
    REPLACE_FILES,
    REPLACE,
    REPLACE_ON_NEW_DATA,
    MERGE,
    /** Applies the changes of a source's table. */
    MIRROR,
    /** Notes files whose rows were in the table before its first load. */
    SKIP,
    FORGET;

    static Action of(String stored) {
        return valueOf(stored.toUpperCase(Locale.ROOT));
    }

    String stored() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean replacesTable() {
        return this == REPLACE || this == REPLACE_ON_NEW_DATA;
    }

    boolean usesScratch() {
        return replacesTable() || this == REPLACE_FILES || this == MERGE || this == MIRROR;
    }
}
