package io.lakeferry.source.inbox;

import io.lakeferry.azure.BlobFolder;
import java.util.Optional;

/** Gives an inbox the stage's login. It is asked only by one that needs it. */
@FunctionalInterface
public interface StageFolder {
    /** Empty for a local stage. */
    Optional<BlobFolder> get();
}
