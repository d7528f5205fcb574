package io.lakeferry.preview.embulk;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.preview.RouteNames;
import io.lakeferry.preview.Setting;
import io.lakeferry.read.format.Shown;
import io.lakeferry.settings.OptionsComponent.Address;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/**
 * An Embulk configuration in Lakeferry's words.
 *
 * @param source an endpoint's URI
 * @param options those of both ends. A secret one is empty.
 * @param secrets for each secret option, the key that holds its value
 * @param offers options of the source that the user may have to set
 * @param left a line for each key that was not carried over
 * @param advice what to do before the first run
 */
public record EmbulkFile(
        String source,
        Optional<String> table,
        Map<String, String> options,
        Map<String, String> secrets,
        List<Setting> offers,
        List<String> left,
        List<String> advice) {
    private static final int MOST_BYTES = 1_000_000;

    public static boolean isNamedLikeOne(String source) {
        return source.matches("(?is)(?!inbox:|delta-sharing:|.*://).*\\.ya?ml(\\.liquid)?");
    }

    /**
     * Reads the file, and nothing that it names.
     *
     * @param given the user's own options, which win
     */
    public static EmbulkFile read(Path directory, String name, Map<String, String> given) {
        Keys top = new Keys(name, "", parse(directory.resolve(name), name));
        Keys in = top.section("in").orElseThrow(() -> top.refusal("it has no in:, and so is no Embulk configuration."));
        Carried carried = new Carried();
        String type = in.required("type");
        String source = switch (type) {
            case "sftp" -> "inbox:" + Address.spell(FileInputs.sftp(in, carried));
            case "file" -> "inbox:" + Address.spell(FileInputs.local(in, directory, carried));
            case "delta_sharing" -> "delta-sharing:" + Address.spell(SharingInput.table(in, carried));
            default ->
                throw top.refusal("in.type is " + Shown.value(type)
                        + ", and guess knows only sftp, file and delta_sharing. Write this route by hand.");
        };
        boolean ofFiles = !type.equals("delta_sharing");
        if (ofFiles) {
            Parser.carry(in, carried);
        }
        Optional<String> table = top.section("out")
                .flatMap(out -> Output.carry(out, carried, given, ofFiles))
                .or(() -> ofFiles ? Optional.empty() : in.text("table").map(RouteNames::ofShared));
        for (Keys filter : top.sections("filters")) {
            filter.leave(
                    "type",
                    "the filter " + Shown.value(filter.required("type"))
                            + " is not applied. See rename, exclude, types and addColumns; _loaded_at holds the time of the load.");
        }
        top.section("exec");
        carried.options.putAll(given);
        given.keySet().forEach(carried.secrets::remove);
        if (ofFiles) {
            FileInputs.explainProgress(in, carried);
        } else {
            SharingInput.explainMode(carried);
        }
        List<Setting> offers = carried.offers.stream()
                .filter(offer -> !given.containsKey(offer.name()))
                .toList();
        return new EmbulkFile(source, table, carried.options, carried.secrets, offers, top.left(), carried.advice);
    }

    private static Node parse(Path file, String name) {
        if (name.endsWith(".liquid")) {
            throw new UsageFailure(name
                    + " is a template. Save a copy as .yml with its values filled in; any text will do for a secret.");
        }
        LoaderOptions limits = new LoaderOptions();
        limits.setMergeOnCompose(true);
        try (Reader text = Files.newBufferedReader(file)) {
            if (Files.size(file) > MOST_BYTES) {
                throw new UsageFailure(name + " is larger than the 1 MB that a configuration may have.");
            }
            return Optional.ofNullable(new Yaml(limits).compose(text))
                    .orElseThrow(() -> new UsageFailure(name + " is empty."));
        } catch (IOException unreadable) {
            throw new UsageFailure("Cannot read " + name + ": " + Causes.explain(unreadable) + ".", unreadable);
        } catch (YAMLException broken) {
            // Its message quotes the file, and so perhaps a secret.
            String where = broken instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? ", line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new UsageFailure(
                    name + where + ": this is not YAML in UTF-8. Mend it, or fill in any template first.");
        }
    }
}
