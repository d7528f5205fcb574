package io.lakeferry.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.commons.io.file.PathUtils;

/** Text that means something to YAML, to a URI or to Camel's placeholders stays text in a guessed route. */
class AnyTextTest {
    private static final List<String> PIECES = List.of(
            "\"", "'", "#", " #", "&", "&a=", "{{", "}}", "{{a}}", "${", "${body}", "\t", "\n", ",", ":", ": ", "%",
            "%41", "+", " ", "\\", "?", "RAW(", ")", "=", "|", "- ", "*", "!", "@", "~", "null", "a", "\u001B");

    private static final EndpointText TEXT = new EndpointText(new DefaultCamelContext());

    @Property(tries = 1000, seed = "3")
    void aValueHasASpelling(@ForAll("values") String value) {
        assertThat(TEXT.value(value)).isPresent();
    }

    @Property(tries = 20, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void theRouteLoadsTheSameValues(
            @ForAll("fileNames") String fileName,
            @ForAll("delimiters") String delimiter,
            @ForAll("names") String header,
            @ForAll("nulls") String nullIf)
            throws IOException {
        Path directory = Files.createTempDirectory("guess");
        try {
            Desk desk = Desk.embedded(directory);
            String file = "x" + fileName + "y.csv";
            desk.write(
                    file,
                    row(delimiter, "id", "v", "w" + header + "w")
                            + row(delimiter, "1", nullIf, "first")
                            + row(delimiter, "2", "kept" + nullIf, header + "é\u2028"));
            List<String> guess = new ArrayList<>(List.of("guess", file, "-o", "r.yaml", "--table", "t"));
            Stream.of(
                            "settle=0s",
                            "delimiter=" + delimiter,
                            "nullIf=" + nullIf,
                            "header=true",
                            "rename=w" + header.replaceAll("[,\n]", " ") + "w:w")
                    .forEach(option -> guess.addAll(List.of("--set", option)));

            desk.run(guess.toArray(String[]::new)).ok();
            desk.run("run", "--once", "r.yaml").ok("2 rows");

            assertThat(desk.rows("SELECT id, v, w FROM $t ORDER BY id"))
                    .containsExactly("1|null|first", "2|kept" + nullIf + "|" + header + "é\u2028");
        } finally {
            PathUtils.deleteDirectory(directory);
        }
    }

    /** Without what guess refuses in a value: a control character, and three sequences that Camel keeps for itself. */
    @Provide
    Arbitrary<String> values() {
        return names().filter(text -> !text.matches("(?s).*([\\t\\e]|\\\\\\n).*"));
    }

    @Provide
    Arbitrary<String> names() {
        return text().filter(text -> !text.contains("{{?") && !text.matches("(?s).*\\)\\s*&.*"));
    }

    /** Without the wildcards, which would make it a glob. */
    @Provide
    Arbitrary<String> fileNames() {
        return text().filter(text -> !text.contains("*") && !text.contains("?"));
    }

    @Provide
    Arbitrary<String> delimiters() {
        return Arbitraries.oneOf(
                Arbitraries.of("\t", "#", "&", ":"),
                values().filter(text -> !text.contains("\n") && !text.contains("\"")));
    }

    /** One value of nullIf: commas part them, and spaces around them do not count. */
    @Provide
    Arbitrary<String> nulls() {
        return values().filter(text -> !text.contains(",")).map(text -> "<" + text + ">");
    }

    private static Arbitrary<String> text() {
        return Arbitraries.of(PIECES).list().ofMinSize(1).ofMaxSize(5).map(pieces -> String.join("", pieces));
    }

    private static String row(String delimiter, String... values) {
        return Stream.of(values)
                .map(value -> '"' + value.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(delimiter, "", "\n"));
    }
}
