package io.lakeferry.stage;

import java.nio.file.Path;
import java.time.Clock;

/** Chooses the stage that the settings describe. */
public final class Stages {
    private Stages() {}

    /** Checks the settings, and touches neither disk nor network. */
    public static Stage open(StageSettings settings, Path localFolder) {
        return settings.isAzure() ? new BlobStage(settings.resolve(), Clock.systemUTC()) : new FolderStage(localFolder);
    }
}
