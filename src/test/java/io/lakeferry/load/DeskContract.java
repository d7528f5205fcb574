package io.lakeferry.load;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests for any warehouse, which start with a file of two rows in {@code in/}. */
abstract class DeskContract {
    Desk desk;

    abstract Site site(Path directory);

    @BeforeEach
    void writeAFile(@TempDir Path directory) {
        desk = new Desk(directory, site(directory));
        desk.write("in/a.csv", "id,v\n1,a\n2,b\n");
    }
}
