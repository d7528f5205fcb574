package io.lakeferry.source.sharing.client;

/** Trying again would not help. The message is a clause, which {@link Attempts} makes a Failure of. */
final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unusable(String why) {
        super(why);
    }
}
