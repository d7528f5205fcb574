package io.lakeferry.wiring;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Loads the working directory's route files one by one, so that an error can name its file and line. */
final class RouteFiles {
    static final String FOLDER = "routes";

    private final Path directory;
    private final Map<RouteDefinition, Path> fileOf = new HashMap<>();

    RouteFiles(Path directory) {
        this.directory = directory;
    }

    static boolean isRouteFile(String name) {
        return name.endsWith(".yaml") || name.endsWith(".yml");
    }

    /** Loads {@code routes/} and these further files. */
    void load(CamelContext context, Collection<Path> further) {
        Set<Path> files = new LinkedHashSet<>(inFolder());
        files.addAll(further);
        files.forEach(file -> load(context, file));
    }

    Path fileOf(RouteDefinition route) {
        return fileOf.getOrDefault(route, directory.resolve(FOLDER));
    }

    /** For what goes wrong when the routes start, such as an unknown option. */
    UsageFailure explainStart(Throwable thrown) {
        String id = Causes.find(thrown, FailedToCreateRouteException.class)
                .map(FailedToCreateRouteException::getRouteId)
                .or(() -> Causes.find(thrown, FailedToStartRouteException.class)
                        .map(FailedToStartRouteException::getRouteId))
                .orElse("");
        return explain(id, thrown);
    }

    UsageFailure explain(String id, Throwable thrown) {
        String where = fileOf.entrySet().stream()
                .filter(route -> id.equals(route.getKey().getId()))
                .map(route -> shown(route.getValue()) + ", route " + id + ": ")
                .findFirst()
                .orElse("");
        return new UsageFailure(where + Causes.explain(thrown), thrown);
    }

    private List<Path> inFolder() {
        Path folder = directory.resolve(FOLDER);
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> isRouteFile(file.toString())
                            && !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException unreadable) {
            throw new UsageFailure("Cannot list the routes: " + Causes.explain(unreadable), unreadable);
        }
    }

    private void load(CamelContext context, Path file) {
        ModelCamelContext model = (ModelCamelContext) context;
        List<RouteDefinition> before = new ArrayList<>(model.getRouteDefinitions());
        try {
            // Camel picks the language by the extension, and knows only .yaml.
            String name = file.getFileName().toString().replaceFirst("\\.yml$", ".yaml");
            PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromBytes(name, Files.readAllBytes(file)));
        } catch (Exception broken) {
            String problem = Causes.find(broken, MarkedYamlEngineException.class)
                    .map(RouteFiles::explainYaml)
                    .orElseGet(() -> ": " + Causes.explain(broken));
            throw new UsageFailure(
                    shown(file) + problem + ". Mend the file, or move it out of " + FOLDER + "/.", broken);
        }
        model.getRouteDefinitions().forEach(route -> fileOf.putIfAbsent(route, file));
        before.removeAll(model.getRouteDefinitions());
        if (!before.isEmpty()) {
            throw new UsageFailure(shown(fileOf(before.get(0))) + " and " + shown(file)
                    + " both have a route with the id " + before.get(0).getId() + ". Give each its own.");
        }
    }

    /** The innermost problem is the most exact. Its own message would quote the line, which may hold a secret. */
    private static String explainYaml(MarkedYamlEngineException outer) {
        MarkedYamlEngineException inner = outer;
        while (inner.getCause() instanceof MarkedYamlEngineException cause) {
            inner = cause;
        }
        return inner.getProblemMark()
                        .map(mark -> ", line " + (mark.getLine() + 1))
                        .orElse("")
                + ": " + inner.getProblem() + (inner.getCause() == null ? "" : ": " + Causes.explain(inner.getCause()));
    }

    private String shown(Path file) {
        return (file.startsWith(directory) ? directory.relativize(file) : file).toString();
    }
}
