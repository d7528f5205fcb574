package io.lakeferry.source.sharing.client;

import io.lakeferry.failure.Failure;

/** The server will not list the versions that were asked for. The message holds its reason. */
public final class NoHistory extends Failure {
    private static final long serialVersionUID = 1;

    public NoHistory(String message) {
        super(message);
    }
}
