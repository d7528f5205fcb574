package io.lakeferry.ledger;

import org.jspecify.annotations.Nullable;

/**
 * A file that was seen and not loaded. It is left alone until it changes.
 *
 * @param sha256 null while the file has not been read to its end
 */
public record HeldFile(
        String address,
        State state,
        Origin origin,
        String stamp,
        long size,
        @Nullable String sha256,
        String reason) {
    public enum State {
        FAILED,
        /** Failed, and to be tried again by the next run. */
        RETRYING,
        SKIPPED,
        WITHOUT_ROWS
    }

    /**
     * The load that met the file.
     *
     * @param recipe the arguments that repeat a load without a route
     * @param options a digest of the load's options: under other options the file is read again
     */
    public record Origin(
            String loadId, String source, @Nullable String recipe, String options) {}

    public boolean isStuck() {
        return state == State.FAILED || state == State.RETRYING;
    }

    public HeldFile in(State newState) {
        return new HeldFile(address, newState, origin, stamp, size, sha256, reason);
    }
}
