package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Failure;

/** A listed file can no longer be had, as after a VACUUM. */
public final class FileGone extends Failure {
    private static final long serialVersionUID = 1;

    public FileGone(String message) {
        super(message);
    }
}
