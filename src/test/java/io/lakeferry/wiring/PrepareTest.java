package io.lakeferry.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An integrator's route between the inbox and the reader. */
class PrepareTest {
    private Desk desk;

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = Desk.embedded(directory);
        desk.write("routes/own.yaml", """
                - route:
                    from:
                      uri: direct:header
                      steps:
                        - log: "Preparing ${header.CamelFileName}"
                        - filter:
                            simple: "${header.CamelFileNameOnly} == 'bad.txt'"
                            steps:
                              - throwException: {exceptionType: java.lang.IllegalStateException, message: Not ours}
                        - setBody:
                            simple: "id\\n${bodyAs(String)}"
                        - convertBodyTo: java.io.InputStream
                        - log: "Prepared"
                """);
    }

    @Test
    void eachFileThatIsReadIsPreparedOnceAndOneThatThrowsFailsAlone() {
        desk.write("in/a.txt", "1\n");
        desk.write("in/bad.txt", "2\n");
        desk.write("routes/feed.yaml", """
                - route:
                    id: feed
                    from:
                      uri: inbox:in?settle=0s&prepare=direct:header
                      steps:
                        - to: lakeferry:t
                """);

        assertThat(desk.run("run", "--once")
                        .failed("in/bad.txt", "prepare=direct:header failed: Not ours")
                        .err())
                .containsOnlyOnce("Preparing in/a.txt")
                .containsOnlyOnce("Preparing in/bad.txt");
        desk.write("in/a.txt", "1\n3\n");
        assertThat(desk.run("run", "--once").failed("Not ours").err())
                .containsOnlyOnce("Preparing in/a.txt")
                .doesNotContain("Preparing in/bad.txt");

        assertThat(desk.ids()).containsExactly("1", "3");
        assertThat(desk.directory().resolve(".lakeferry/spool")).isEmptyDirectory();
    }

    @Test
    void loadTakesAResultThatCamelHasCachedOnDisk() {
        desk.write(
                "in/a.txt", IntStream.range(0, 50_000).mapToObj(id -> id + "\n").collect(Collectors.joining()));

        desk.load("in", "prepare=direct:header").ok("50,000 rows");
    }

    @Test
    void anErrorThatTheRouteHandlesStillFailsTheFile() {
        desk.write("in/a.csv", "id\n1\n");
        desk.write("routes/own.yaml", """
                - onException:
                    exception: [java.lang.Exception]
                    handled: {constant: "true"}
                    steps:
                      - log: Oops
                - route:
                    from:
                      uri: direct:mask
                      steps:
                        - throwException: {exceptionType: java.lang.IllegalStateException, message: No key}
                """);

        desk.load("in", "prepare=direct:mask").failed("Oops", "failed: No key");
    }

    @Test
    void saysWhenThereIsNoRouteToCall() {
        desk.write("in/a.txt", "1\n");

        desk.load("in", "prepare=direct:haeder").misused("names no route");
        desk.load("in", "prepare=seda:header").misused("use direct:NAME");
        desk.run("preview", "in", "--set", "prepare=direct:header").misused("load --dry-run");
    }
}
