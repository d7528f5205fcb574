package io.lakeferry.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.settings.OptionsComponent.Address;
import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.util.URISupport;
import org.apache.commons.io.file.PathUtils;

/** Text that means something to YAML, to a URI or to Camel's placeholders stays text in a guessed route. */
class AnyTextTest {
    private static final List<String> PIECES = List.of(
            "\"", "'", "#", " #", "&", "&a=", "{{", "}}", "{{a}}", "${", "${body}", "\t", "\n", ",", ":", ": ", "%",
            "%41", "+", " ", "\\", "?", "RAW(", ")", "=", "|", "- ", "*", "!", "@", "~", "null", "a", "\u001B", "{{?",
            ")&", "?a=", "ESC(", "RAW{", "{", "}", "[", "]", "(", "/", ";", "é", "\u00A0");

    private static final CamelContext CAMEL = new DefaultCamelContext();

    @Property(tries = 3000, seed = "3")
    void aSpellingPassesCamelsStepsUnchanged(@ForAll("text") String path, @ForAll("text") String value) {
        String uri = "a:" + Address.spell(path) + "?secret=RAW({{sys:unset:&%}})&value=" + Address.spell(value);

        String resolved =
                EndpointHelper.resolveEndpointUriPropertyPlaceholders(CAMEL, URISupport.textBlockToSingleLine(uri));

        assertThat(EndpointHelper.normalizeEndpointUri(resolved)).startsWith("a:");
        assertThat(Address.parse(resolved)).isEqualTo(new Address("a", path, Map.of("secret", "&%", "value", value)));
    }

    @Property(tries = 20, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void theRouteLoadsTheSameValues(
            @ForAll("fileNames") String fileName,
            @ForAll("delimiters") String delimiter,
            @ForAll("text") String header,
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

    /** Without the wildcards, which would make it a glob, and the slash. */
    @Provide
    Arbitrary<String> fileNames() {
        return text().filter(text -> !text.contains("*") && !text.contains("?") && !text.contains("/"));
    }

    @Provide
    Arbitrary<String> delimiters() {
        return Arbitraries.oneOf(
                Arbitraries.of("\t", "#", "&", ":"),
                text().filter(text -> !text.contains("\n") && !text.contains("\"")));
    }

    /** One value of nullIf: commas part them, and spaces around them do not count. */
    @Provide
    Arbitrary<String> nulls() {
        return text().filter(text -> !text.contains(",")).map(text -> "<" + text + ">");
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of(PIECES).list().ofMinSize(1).ofMaxSize(5).map(pieces -> String.join("", pieces));
    }

    private static String row(String delimiter, String... values) {
        return Stream.of(values)
                .map(value -> '"' + value.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(delimiter, "", "\n"));
    }
}
