package io.lakeferry.source;

import io.lakeferry.failure.Failure;

/** The changes since a checkpoint cannot all be had. The message is a sentence that says why. */
public final class Gap extends Failure {
    private static final long serialVersionUID = 1;

    public Gap(String why) {
        super(why);
    }
}
