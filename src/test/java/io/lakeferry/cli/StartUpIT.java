package io.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.JarProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the quick commands load, by the JVM's own list of classes. */
class StartUpIT {
    private static final String[] HEAVY = {
        "org.apache.camel.impl.",
        "org.apache.camel.main.",
        "org.quartz.",
        "org.duckdb.",
        "com.databricks.",
        "com.azure.",
        "org.flywaydb.core.Flyway ",
        "org.postgresql."
    };

    @Test
    void helpAndStatusStartNeitherCamelNorAWarehouse(@TempDir Path directory) throws Exception {
        Desk desk = Desk.embedded(directory);
        desk.writeRoute("");
        desk.write("in/a.csv", "id\n1\n");
        desk.run("run", "--once").ok();
        Desk listing = desk.with("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=classes.txt");

        JarProcess.run(listing, "--help").ok("status");
        assertThat(classes(directory))
                .contains("picocli.")
                .doesNotContain(HEAVY)
                .doesNotContain("org.sqlite.");

        JarProcess.run(listing, "status").ok("feed");
        assertThat(classes(directory)).contains("org.sqlite.").doesNotContain(HEAVY);
    }

    @Test
    void aMissingFolderForTemporaryFilesIsNamed(@TempDir Path directory) throws Exception {
        Desk desk = Desk.embedded(directory).with("_JAVA_OPTIONS", "-Djava.io.tmpdir=nowhere");
        desk.write("in/a.csv", "id\n1\n");

        JarProcess.run(desk, "load", "in", "--table", "t").misused("nowhere, is missing or read-only");
    }

    private static String classes(Path directory) throws IOException {
        return Files.readString(directory.resolve("classes.txt"));
    }
}
