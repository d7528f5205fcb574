package io.lakeferry.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A stage and a warehouse for a test: their settings, as environment variables, and what the stage holds. */
public record Site(Map<String, String> environment, Supplier<List<String>> stagedFiles) {
    /** A folder and DuckDB, in {@code .lakeferry} of this directory. */
    public static Site embedded(Path directory) {
        Path home = directory.resolve(".lakeferry");
        return new Site(Map.of("LAKEFERRY_HOME", home.toString()), () -> list(home.resolve("stage")));
    }

    /** A new container in Azurite, and the stand-in through the real driver. */
    public static Site standIn(StandIn.Protocol protocol) {
        Azurite azurite = Azurite.shared();
        StandIn standIn = StandIn.shared();
        standIn.reset();
        String container = azurite.newContainer();
        return new Site(
                Map.of(
                        "STAGE_ACCOUNT", azurite.account(),
                        "STAGE_ENDPOINT", azurite.endpoint(),
                        "STAGE_CONTAINER", container,
                        "STAGE_KEY", azurite.key(),
                        "WAREHOUSE_URL", standIn.url(protocol) + ";UID=token;PWD=<personal-access-token>",
                        "WAREHOUSE_TOKEN", standIn.token()),
                () -> azurite.blobs(container));
    }

    public String container() {
        return environment.get("STAGE_CONTAINER");
    }

    /** With one variable changed; null removes it. */
    public Site with(String variable, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.compute(variable, (name, old) -> value);
        return new Site(changed, stagedFiles);
    }

    public List<String> staged() {
        return stagedFiles.get();
    }

    private static List<String> list(Path folder) {
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
