package io.lakeferry.source.inbox;

/** Opens an inbox's place anew for each run. Creating one checks its settings, and touches no network. */
@FunctionalInterface
interface Places {
    /** Failing fast is for a person who waits for the answer: nothing is tried again. */
    OpenPlace open(boolean failFast);
}
