package io.lakeferry.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.Finding;
import io.lakeferry.failure.Secrets;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.stage.StageUnderTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GivenSasTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sr=c&sp=racwdl&se=2031-01-01                  | a service SAS for a container; rights: read, add, create, write, delete, list; valid until 2031-01-01T00:00:00Z.
            sr=d&sdd=1&skoid=x&sp=rwdlme&st=2029-01-01T10%3A00Z | a user delegation SAS for a directory; rights: read, write, delete, list, others; valid from 2029-01-01T10:00:00Z.
            ss=bq&srt=co&sp=rwdl                          | an account SAS, for every container; rights: read, write, delete, list.
            """)
    void describesOneThatServes(String fields, String words) {
        assertThat(describe(fields)).containsExactly(Finding.ok("stage.sas is " + words));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sr=c&sp=rwdl&se=2029-12-31T23:00:00Z          | FAILED  | expired at 2029-12-31T23:00:00Z
            sr=c&sp=rwdl&se=2031-01-01&ske=2029-06-01     | FAILED  | expired at 2029-06-01T00:00:00Z
            sr=c&sp=rwdl&st=2030-01-02                    | FAILED  | is not valid before 2030-01-02T00:00:00Z
            sr=c&sp=rc                                    | FAILED  | lacks the right to write, delete, list
            sr=b&sp=rwdl                                  | FAILED  | is for one blob
            sr=d&sdd=2&sp=rwdl                            | FAILED  | 2 levels deep
            ss=b&srt=o&sp=rwdl                            | FAILED  | both containers and objects
            ss=f&srt=sco&sp=rwdl                          | FAILED  | the Blob service
            sr=c&sp=rwdl&se=2030-01-05                    | WARNING | expires soon, at 2030-01-05T00:00:00Z
            sr=c&sp=rwdl&sip=192.0.2.1-192.0.2.9          | WARNING | works only from 192.0.2.1-192.0.2.9
            sr=c&si=loader                                | WARNING | stored access policy loader
            """)
    void pointsOutWhatIsAmiss(String fields, Finding.Level level, String words) {
        List<Finding> findings = describe(fields);

        assertThat(findings).map(Finding::level).containsExactly(Finding.Level.OK, level);
        assertThat(findings.get(1).text()).contains(words);
    }

    @Test
    void keepsTheTokenAsItIsAndHidesItsSignatureInBothForms() {
        String token = "sp=rl&se=2030-01-01T00:00:00Z&sv=2024-11-04&sig=cGxh%2bbnRl%2FZA%3D";

        assertThat(GivenSas.parse("?" + token).token()).isEqualTo(token);
        assertThat(Secrets.scrub("cGxh%2bbnRl%2FZA%3D or cGxh+bnRl/ZA=")).isEqualTo("*** or ***");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sp=rwdl&st=cut-short",
                "sv=1&amp;sig=YnJva2Vu",
                "'sv=1&sig=YnJva2Vu'",
                "sv=1&sig=YnJva2Vu%3",
                "sv=1&sig=YnJva2Vu&se=soon"
            })
    void refusesABrokenToken(String text) {
        assertThatThrownBy(() -> StageUnderTest.open(Map.of("account", "acme", "container", "loads", "sas", text)))
                .isInstanceOf(UsageFailure.class)
                .hasMessageStartingWith("stage.sas is not valid: ");
    }

    private static List<Finding> describe(String fields) {
        return GivenSas.parse("sv=2024-11-04&sig=ZGVzY3JpYmVk&" + fields).describe("stage.sas", NOW, 1);
    }
}
