package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.source.Source;
import io.lakeferry.source.Source.Listing;
import io.lakeferry.source.SourceFile;
import io.lakeferry.table.TableName;
import io.lakeferry.testing.Desk;
import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.Installation;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a source may take away, and what it means when their names return. */
class AcknowledgementTest {
    private static final String DELETE = "afterLoad=delete";

    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("in/a.csv", "id\n1\n");
    }

    private String[] left() {
        return desk.directory().resolve("in").toFile().list();
    }

    @Test
    void onlyFilesWhoseRowsAreInTheTableGo() {
        desk.write("in/header.csv", "id\n");
        desk.write("in/stalled.csv", "");
        desk.write("in/bad.csv", "id\n2,3\n");
        desk.run("load", "in", "--table", "t", "--set", DELETE, "--dry-run").failed("bad.csv");
        assertThat(left()).hasSize(4);

        desk.load("in", DELETE).failed("bad.csv");

        assertThat(left()).containsExactlyInAnyOrder("bad.csv", "stalled.csv");
    }

    @Test
    void aFileThatACrashLeftGoesWithTheNextRun() {
        Interrupted.load(desk, Map.of("afterLoad", "delete"), "after copy 2", Interrupted.CRASH);
        assertThat(left()).containsExactly("a.csv");

        desk.withNewLedger().load("in", DELETE).ok();

        assertThat(left()).isEmpty();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aFileLoadsIntoATableThatWasDroppedBeforeItGoes() {
        desk.writeRoute("");
        desk.run("run", "--once").ok();
        desk.sql("DROP TABLE t");
        desk.writeRoute("&" + DELETE, "");

        desk.run("run", "--once").ok("Loaded 1 file");

        assertThat(left()).isEmpty();
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void aNameThatReturnsIsANewFileUnlessItRepeatsItsRows() {
        desk.load("in", DELETE).ok();
        desk.write("in/a.csv", "id\n2\n");
        desk.load("in", DELETE).ok("Loaded 1 file");

        desk.write("in/a.csv", "id\r\n2\r\n");
        desk.load("in", DELETE).ok("has come again", "Nothing new");
        assertThat(left()).isEmpty();

        desk.write("in/a.csv", "id\n1\n");
        desk.load("in", DELETE).failed("holds the same rows as an earlier file of its name");

        desk.write("in/a.csv", "id\n2\n3\n");
        desk.load("in", DELETE).failed("begins with all the rows of an earlier file of its name");
        desk.load("in", DELETE, "onResend=append_new").ok("1 row");
        assertThat(desk.ids()).containsExactly("1", "2", "3");

        desk.write("in/a.csv", "id\n2\n3\n");
        desk.load("in", DELETE, "onResend=append").ok("2 rows");
    }

    @Test
    void aDeliveryThatReplacesTheTableIncludesAFileThatReturnsUnchanged() {
        desk.write("in/b.csv", "id\n2\n");
        desk.load("in", DELETE, "mode=replace_on_new_data").ok();
        desk.write("in/a.csv", "id\n1\n");
        desk.write("in/b.csv", "id\n3\n");

        desk.load("in", DELETE, "mode=replace_on_new_data").ok();

        assertThat(desk.ids()).containsExactly("1", "3");
    }

    @Test
    void aLoneRowWithoutItsHeaderStays() {
        desk.load("in", DELETE).ok();
        desk.write("in/b.csv", "Oslo\n");
        desk.write("in/header.csv", "id\n");

        desk.load("in", DELETE).ok("b.csv stays where it is");

        assertThat(left()).containsExactly("b.csv");
    }

    @Test
    void aFileThatAnotherProcessTookAfterItWasFetchedDoesNotLoadAgain() {
        SourceFile fetched = new Fetched(desk.directory().resolve("in/a.csv").toString(), "id\n1\n");
        desk.load("in", DELETE, "onResend=append").ok();
        Source listedBefore = new Source() {
            @Override
            public String description() {
                return "in";
            }

            @Override
            public Listing list() {
                return new Listing(List.of(fetched));
            }
        };
        LoadOptions options = LoadOptions.of(Map.of("onResend", "append"));

        try (Installation installation = desk.installation();
                Engine engine = new Engine(installation, Engine.Start.NO_LOADS, List.of())) {
            engine.loader().run(new Load("feed", listedBefore, TableName.parse("t"), options, null));
        }

        assertThat(desk.ids()).containsExactly("1");
    }

    /** A download whose original is gone. */
    private record Fetched(String address, String content) implements SourceFile {
        @Override
        public String name() {
            return address;
        }

        @Override
        public long size() {
            return content.length();
        }

        @Override
        public String stamp() {
            return "as listed";
        }

        @Override
        public InputStream open() {
            return new ByteArrayInputStream(content.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public boolean hasChanged() {
            return false;
        }

        @Override
        public boolean isStillThere() {
            return false;
        }
    }

    @Test
    void aMirrorKeepsItsFiles() {
        desk.load("in", DELETE, "mode=replace").misused("replace_on_new_data");
        desk.writeRoute("&" + DELETE, "?mode=replace");
        desk.run("check").failed("afterLoad must keep them");

        assertThat(left()).containsExactly("a.csv");
    }
}
