package io.lakeferry.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Uploads one file four times at once and deletes the last copy, in a JVM whose heap and class path a test chooses. */
final class UploadProgram {
    private UploadProgram() {}

    static void run(List<String> jvmOptions, Path file, Map<String, String> settings) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of(UploadProgram.class.getName(), file.toString()));
        settings.forEach((key, value) -> command.addAll(List.of(key, value)));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void main(String[] arguments) throws Exception {
        Path file = Path.of(arguments[0]);
        Map<String, String> values = StageUnderTest.with(Map.of(), Arrays.copyOfRange(arguments, 1, arguments.length));
        Stage stage = Stages.open(StageUnderTest.settings(values, Map.of()), file.resolveSibling("stage"));
        try (StageUnderTest running = StageUnderTest.start(stage)) {
            StageContract.atOnce(4, i -> () -> {
                running.routes().upload("part-" + i, file);
                return i;
            });
            running.routes().delete(List.of("part-3"));
        }
    }
}
