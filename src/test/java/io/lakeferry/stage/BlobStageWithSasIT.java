package io.lakeferry.stage;

import static io.lakeferry.stage.StageUnderTest.at;
import static io.lakeferry.stage.StageUnderTest.with;

import io.lakeferry.testing.Azurite;
import java.time.Instant;

/** The contract on Azurite with a container SAS that has only the rights which the manual asks for. */
class BlobStageWithSasIT extends StageContract {
    private final Azurite azurite = Azurite.shared();
    private final String container = azurite.newContainer();

    @Override
    Stage open() {
        String sas = azurite.sas(container, "rwdl", Instant.now().plusSeconds(3600));
        return StageUnderTest.open(with(at(azurite, container), "sas", sas));
    }
}
