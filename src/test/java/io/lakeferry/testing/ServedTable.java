package io.lakeferry.testing;

import java.nio.file.Path;

/** A table in a share, and what the provider lets a recipient see of it. */
public final class ServedTable {
    final String share;
    final String schema;
    final String name;
    final DeltaLog log;

    private volatile long firstShared;
    private volatile long lastShown = Long.MAX_VALUE;

    private volatile boolean isView;

    ServedTable(String share, String schema, String name, Path folder) {
        this.share = share;
        this.schema = schema;
        this.name = name;
        log = new DeltaLog(folder);
    }

    /** History is shared unless this says otherwise. */
    public ServedTable history(boolean shared) {
        return historyFrom(shared ? 0 : Long.MAX_VALUE);
    }

    public ServedTable historyFrom(long version) {
        firstShared = version;
        return this;
    }

    /** Its version cannot be asked for, and other answers name the same one whatever changes. */
    public ServedTable asView() {
        isView = true;
        return this;
    }

    boolean isView() {
        return isView;
    }

    /** As if later commits had not happened yet. */
    public ServedTable showUpTo(long version) {
        lastShown = version;
        return this;
    }

    public long version() {
        return Math.min(lastShown, log.latest());
    }

    /** Gives the version back, if a recipient may name it. */
    long inHistory(long version) {
        if (firstShared == Long.MAX_VALUE) {
            throw SharingRefusal.invalid(
                    "Reading by version is not supported: the history of " + name + " is not shared");
        }
        long first = Math.max(firstShared, log.earliest());
        if (version < first || version > version()) {
            throw SharingRefusal.invalid(
                    "Version %d is not among the shared versions, %d to %d".formatted(version, first, version()));
        }
        return version;
    }
}
