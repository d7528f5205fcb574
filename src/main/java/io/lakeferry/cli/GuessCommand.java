package io.lakeferry.cli;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.load.LakeferryComponent;
import io.lakeferry.load.Words;
import io.lakeferry.preview.Pins;
import io.lakeferry.preview.Preview;
import io.lakeferry.preview.RouteFile;
import io.lakeferry.preview.RouteNames;
import io.lakeferry.preview.Setting;
import io.lakeferry.preview.Visible;
import io.lakeferry.read.format.Shown;
import io.lakeferry.settings.OptionsComponent.Address;
import io.lakeferry.wiring.HandSource;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "guess", description = "Write a commented route that loads these files.")
final class GuessCommand extends Subcommand {
    private static final Setting SCHEDULE =
            new Setting("schedule", "1m", "How often run looks for new files, such as 30s or 1h.", Setting.Use.SET);
    private static final Setting MODE =
            new Setting("mode", "append", "The rows of each new file are added, once.", Setting.Use.SET);

    @Parameters(index = "0", paramLabel = "SOURCE", description = "A file, a folder, a quoted glob, or an inbox: URI.")
    private String source = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The route file, such as routes/orders.yaml. Default: standard output.")
    private @Nullable String output;

    @Option(names = "--force", description = "Replace FILE if it exists.")
    private boolean force;

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description = "[[catalog.]schema.]table. Default: the source's name.")
    private @Nullable String table;

    @Option(names = "--set", paramLabel = "OPTION=VALUE", description = "Any option of the source or of lakeferry:.")
    private Map<String, String> options = new LinkedHashMap<>();

    /** What the shell made of a glob without quotes. */
    @Parameters(index = "1..*", hidden = true)
    private List<String> moreSources = new ArrayList<>();

    @Override
    int run(Session session) {
        if (!moreSources.isEmpty()) {
            throw new UsageFailure(
                    "A route has one source. Name a folder, or put the glob in quotes, as in guess 'in/*.csv'.");
        }
        HandSource hand = new HandSource(List.of(source), options);
        Address from = hand.addresses().get(0);
        String path = from.path();
        String target = LakeferryComponent.target(table != null ? table : RouteNames.table(path))
                .toString();
        RouteOutput file = new RouteOutput(session.directory(), output, force);

        Look look = new Look(session, hand);
        Preview preview = look.read(Map.of(), 0);
        look.report(preview);
        Preview.Group group = onlyGroup(preview);
        Set<String> given = hand.given().stream().map(HandSource.Given::name).collect(Collectors.toSet());
        List<Setting> pins = Pins.of(group, given, further -> look.read(further, 0));

        String id = RouteNames.id(target, file.takenIds());
        String route = RouteFile.write(
                id,
                introduction(group, target),
                new RouteFile.End(from.scheme(), from.path(), settings(hand, true, List.of(), SCHEDULE)),
                new RouteFile.End("lakeferry", target, settings(hand, false, pins, MODE)));
        if (output == null) {
            session.terminal().results().writeBytes(route.getBytes(StandardCharsets.UTF_8));
            session.terminal().flush();
        } else {
            file.write(route);
            session.terminal()
                    .print(Visible.text("Wrote " + output + ", which loads " + path + " into " + target + "."));
        }
        hand.given().stream()
                .filter(option -> option.option().annotation().secret())
                .forEach(secret -> session.terminal()
                        .say("Set " + RouteFile.secretKey(id, secret.name())
                                + " in application.properties: the route holds only a placeholder for it."));
        session.terminal().say("Next: " + file.nextStep(id));
        return Main.OK;
    }

    private static Preview.Group onlyGroup(Preview preview) {
        if (!preview.failed().isEmpty()) {
            throw new Failure(
                    "No route was written, since it would fail so too. Give options with --set OPTION=VALUE.");
        } else if (preview.groups().isEmpty()) {
            throw new Failure("No route was written: there is no row to guess from.");
        } else if (preview.groups().size() > 1) {
            List<String> examples = preview.groups().stream()
                    .map(group -> group.files().get(0).name())
                    .toList();
            throw new Failure("No route was written: a route fills one table, and these files have different columns: "
                    + Shown.some(examples) + ". Choose the files of one table with a glob; preview shows the groups.");
        }
        return preview.groups().get(0);
    }

    private static List<String> introduction(Preview.Group group, String target) {
        List<String> paragraphs = new ArrayList<>();
        paragraphs.add("Loads each new file into " + target + ", once. Guessed from " + Words.count(group.rows(), "row")
                + " in " + Words.count(group.files().size(), "file") + ".");
        paragraphs.add("An option behind a # is not set. Remove the # to set it.");
        group.warnings().forEach(warning -> paragraphs.add("Warning: " + warning));
        return paragraphs;
    }

    /** The user's own options, those found, and last the one that every such endpoint shows. */
    private static List<Setting> settings(HandSource hand, boolean ofSource, List<Setting> found, Setting standard) {
        List<Setting> settings = new ArrayList<>();
        Setting last = standard;
        for (HandSource.Given given : hand.given()) {
            Setting setting = new Setting(
                    given.name(),
                    given.value(),
                    given.option().annotation().description().replace("`", ""),
                    given.option().annotation().secret() ? Setting.Use.SECRET : Setting.Use.SET);
            if (given.name().equals(standard.name())) {
                last = setting;
            } else if (given.ofSource() == ofSource) {
                settings.add(setting);
            }
        }
        settings.addAll(found);
        settings.add(last);
        return settings;
    }
}
