package io.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

class ShortRunTest {
    @Test
    void theJvmTakesTheDirectives() {
        assertThat(ShortRun.prepare()).matches("\\d+ compiler directives added\\s*");
    }

    @Test
    void everyClassOfOursThatTheyNameExists() throws IOException {
        assertThat(Pattern.compile("io/lakeferry/[a-z/]+[A-Z]\\w+")
                        .matcher(IOUtils.resourceToString(ShortRun.DIRECTIVES, StandardCharsets.UTF_8))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(name ->
                        assertThat(Path.of("src/main/java", name + ".java")).exists());
    }
}
