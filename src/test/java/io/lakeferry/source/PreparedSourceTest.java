package io.lakeferry.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparedSourceTest {
    @TempDir
    Path in;

    @TempDir
    Path spool;

    private final List<SourceFile> originals = new ArrayList<>();
    private final List<String> prepared = new ArrayList<>();
    private final List<SourceFile> heard = new ArrayList<>();
    private Source source;
    private List<SourceFile> files;

    /** Each result has ten bytes, and there is room for one beside the newest. */
    @BeforeEach
    void start() throws IOException {
        for (String name : List.of("a", "b", "c", "bad")) {
            originals.add(
                    LocalFile.at(Files.writeString(in.resolve(name), name), in).orElseThrow());
        }
        source = new PreparedSource(new Inner(), this::prepare, 10);
        files = source.list().ready();
    }

    @Test
    void preparesOnlyWhatIsReadAndKeepsBoundedResults() throws IOException {
        assertThat(prepared).isEmpty();
        for (int index : List.of(0, 0, 1, 0, 2, 1, 0)) {
            try (InputStream content = files.get(index).open()) {
                assertThat(content).hasContent(files.get(index).name().repeat(10));
            }
            assertThat(spool.toFile().list()).hasSizeBetween(1, 2);
        }
        assertThat(files.get(1).contentSize()).isEqualTo(10);
        assertThat(prepared).containsExactly("a", "b", "c", "a");

        source.close();
        assertThat(spool).isEmptyDirectory();
    }

    @Test
    void aFailureIsRememberedAndLeavesTheListedSize() {
        assertThat(files.get(3).contentSize()).isEqualTo(3);
        assertThatIOException().isThrownBy(files.get(3)::open).withMessage("Not ours");
        assertThat(prepared).containsExactly("bad");
    }

    @Test
    void theSourceHearsOfItsOwnFiles() {
        assertThat(files.get(0).contentSize()).isEqualTo(10);
        source.expect(files.subList(0, 2));
        assertThat(heard).containsExactly(originals.get(1));

        assertThat(source.acknowledge(files.subList(0, 2))).containsExactly(files.get(0));
        assertThat(heard).endsWith(originals.get(0), originals.get(1));
        assertThat(spool).isEmptyDirectory();
    }

    private Path prepare(SourceFile file) throws IOException {
        prepared.add(file.name());
        if (file.name().equals("bad")) {
            throw new IOException("Not ours");
        }
        return Files.writeString(spool.resolve(file.name()), file.name().repeat(10));
    }

    private final class Inner implements Source {
        @Override
        public String description() {
            return "in";
        }

        @Override
        public Listing list() {
            return new Listing(originals);
        }

        @Override
        public void expect(List<SourceFile> inOrder) {
            heard.addAll(inOrder);
        }

        @Override
        public List<SourceFile> acknowledge(List<SourceFile> loaded) {
            heard.addAll(loaded);
            return loaded.subList(0, 1);
        }
    }
}
