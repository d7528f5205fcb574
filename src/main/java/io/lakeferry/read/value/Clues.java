package io.lakeferry.read.value;

import org.jspecify.annotations.Nullable;

/** What one column's values in one file say about one {@link Question}. */
final class Clues {
    Answer proven = Answer.NONE;

    @Nullable
    Sighting proof;

    /** The first value that proves the opposite of {@link #proof}. */
    @Nullable
    Sighting contradiction;

    /** How the ambiguous values were staged. */
    Answer assumed = Answer.NONE;

    @Nullable
    Sighting ambiguous;

    /** Whether a value did not fit as assumed, and was passed over until the answer is known. */
    boolean misfit;

    private Answer first = Answer.NONE;

    void prove(Answer answer, @Nullable Sighting where) {
        if (proven == Answer.NONE) {
            proof = where;
            first = answer;
        } else if (proven != answer && contradiction == null) {
            contradiction = where;
        }
        proven = proven.and(answer);
    }

    void add(Clues later) {
        if (later.proof != null) {
            prove(later.first, later.proof);
        }
        if (later.proven == Answer.BOTH) {
            prove(Answer.BOTH, later.contradiction);
        }
        assumed = assumed.and(later.assumed);
        ambiguous = Sighting.first(ambiguous, later.ambiguous);
        misfit |= later.misfit;
    }
}
