package io.lakeferry.failure;

/** The work came to its end, and some of its files failed. */
public final class PartialFailure extends Failure {
    private static final long serialVersionUID = 1;

    public PartialFailure(String message) {
        super(message);
    }
}
