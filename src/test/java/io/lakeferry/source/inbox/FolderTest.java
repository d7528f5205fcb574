package io.lakeferry.source.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.StopSignal;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceFile;
import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderTest {
    @TempDir
    Path directory;

    @BeforeEach
    void writeFiles() throws IOException {
        for (String name :
                List.of("in/b.csv", "in/a[1].csv", "in/c.txt", "in/2026/d.csv", "in/.git/e.csv", "in/.f.csv")) {
            Files.setLastModifiedTime(Desk.embedded(directory).write(name, "x"), FileTime.fromMillis(0));
        }
    }

    private Source.Listing list(String path, Duration settle) {
        return new Folder(directory, path, settle, new StopSignal()).list();
    }

    private static List<String> names(Source.Listing listing) {
        return listing.ready().stream().map(SourceFile::name).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in                | in/a[1].csv in/b.csv in/c.txt
            ./in/../in/       | in/a[1].csv in/b.csv in/c.txt
            in/b.csv          | in/b.csv
            in/a[1].csv       | in/a[1].csv
            in/*.csv          | in/a[1].csv in/b.csv
            in/?.{csv,txt}    | in/b.csv in/c.txt
            in/[bc].*         | in/b.csv in/c.txt
            in/**/*.csv       | in/2026/d.csv in/a[1].csv in/b.csv
            in/*/*.csv        | in/2026/d.csv
            */b.csv           | in/b.csv
            """)
    void listsFilesFoldersAndGlobs(String path, String expected) {
        assertThat(names(list(path, Duration.ZERO))).containsExactly(expected.split(" ", -1));
    }

    @Test
    void aGlobMayMatchNothingButItsFolderMustExist() {
        assertThat(list("in/*.json", Duration.ZERO).ready()).isEmpty();
        assertThatThrownBy(() -> list("out/*.csv", Duration.ZERO)).hasMessageContaining("no such file or folder");
        assertThatThrownBy(() -> list("in/[a*.csv", Duration.ZERO)).hasMessageContaining("not a valid glob");
    }

    @Test
    void olderFilesComeFirstAndTheAddressIgnoresHowThePathIsWritten() throws IOException {
        Files.setLastModifiedTime(directory.resolve("in/a[1].csv"), FileTime.fromMillis(5000));

        assertThat(list("./in/../in/*.csv", Duration.ZERO).ready())
                .extracting(SourceFile::address)
                .containsExactly(directory + "/in/b.csv", directory + "/in/a[1].csv");
    }

    @Test
    void unfinishedUploadsWait() {
        List<String> unfinished = List.of("up/a.csv.part", "up/b.csv.FILEPART", "up/c.tmp", "up/~$d.xlsx");
        unfinished.forEach(name -> Desk.embedded(directory).write(name, "x"));

        Source.Listing listing = list("up", Duration.ZERO);

        assertThat(listing.ready()).isEmpty();
        assertThat(listing.waiting()).containsExactlyInAnyOrderElementsOf(unfinished);
    }

    @Test
    void aFreshFileWaitsOutALongSettleTimeAndIsWaitedForDuringAShortOne() {
        assertThat(list("in/b.csv", Duration.ofHours(1)).waiting()).containsExactly("in/b.csv");
        assertThat(names(list("in/b.csv", Duration.ofMillis(300)))).containsExactly("in/b.csv");
    }
}
