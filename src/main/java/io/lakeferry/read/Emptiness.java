package io.lakeferry.read;

import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Shown;
import org.jspecify.annotations.Nullable;

/** Tells a file that says "there are no rows" from one that was cut off, or is an error page. */
final class Emptiness {
    private static final String NO_HEADER =
            "it has no header either, and so may be cut off. A file that means to be empty has a header, or is [] in JSON.";

    private boolean seen;
    private @Nullable String doubt;

    /** Takes a member that has no rows. */
    void see(Records member, Binding binding) {
        seen = true;
        if (doubt != null || member.vouchesForItself()) {
            return;
        }
        if (binding.fields().isEmpty()) {
            doubt = NO_HEADER;
        } else if (!binding.unknown().isEmpty()
                && binding.slots().stream()
                        .anyMatch(slot -> slot.growth() == null && !slot.field().added())) {
            doubt = "its header names " + Shown.some(binding.unknown())
                    + ", which the table lacks. Check that it is the right file, and not an error message.";
        } else {
            doubt = binding.refusal();
        }
    }

    /** Throws BadFile unless all of the file's members are empty on purpose. */
    void requireMeant(String file) {
        if (!seen || doubt != null) {
            throw new BadFile(
                    file + " has no rows, which would take rows out of the table, but " + (seen ? doubt : NO_HEADER));
        }
    }
}
