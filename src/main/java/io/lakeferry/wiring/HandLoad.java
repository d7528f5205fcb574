package io.lakeferry.wiring;

import io.lakeferry.load.LakeferryComponent;
import io.lakeferry.load.Load;
import io.lakeferry.load.LoadOptions;
import io.lakeferry.settings.Options;
import io.lakeferry.settings.Options.Option;
import io.lakeferry.settings.OptionsComponent;
import io.lakeferry.settings.OptionsComponent.Address;
import io.lakeferry.source.Source;
import io.lakeferry.source.SourceEndpoint;
import io.lakeferry.source.Sources;
import io.lakeferry.source.inbox.InboxOptions;
import io.lakeferry.table.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;

/** A load without a route. Creating it checks the table's name and the options. */
public final class HandLoad {
    private static final String INBOX = "inbox";

    private final List<String> paths = new ArrayList<>();
    private final TableName target;
    private final Map<String, String> sourceOptions = new HashMap<>();
    private final Map<String, String> storableOptions = new TreeMap<>();
    private final LoadOptions options;

    /** A source is a path or an {@code inbox:} URI. The options are the source's and the target's, mixed. */
    public HandLoad(List<String> sources, String table, Map<String, String> givenOptions) {
        Map<String, String> all = new HashMap<>();
        for (String source : sources) {
            Address address =
                    source.startsWith(INBOX + ":") ? Address.parse(source) : new Address(INBOX, source, Map.of());
            paths.add(address.path());
            all.putAll(address.options());
        }
        all.putAll(givenOptions);

        List<Option> ofSource = Options.of(new InboxOptions());
        List<Option> known = new ArrayList<>(Options.of(new LoadOptions()));
        known.addAll(ofSource);
        Map<String, String> targetOptions = new HashMap<>();
        all.forEach((key, value) -> {
            Option option = Options.find(known, key).orElseThrow(() -> Options.unknown("", key, known));
            (ofSource.contains(option) ? sourceOptions : targetOptions).put(key, value);
            if (!option.annotation().secret()) {
                storableOptions.put(key, value);
            }
        });
        this.target = LakeferryComponent.target(table);
        this.options = LoadOptions.of(targetOptions);
    }

    /** The load that {@link Load#recipe()} describes. Options that are secret were not stored. */
    public static HandLoad fromRecipe(String recipe) {
        JsonObject stored = Jsoner.deserialize(recipe, new JsonObject());
        return new HandLoad(
                List.copyOf(stored.<Collection<String>>getCollection("sources")),
                stored.getString("table"),
                stored.<Map<String, String>>getMap("options"));
    }

    public Load in(CamelContext context) {
        OptionsComponent inbox = context.getComponent(INBOX, OptionsComponent.class);
        List<Source> sources = paths.stream()
                .map(path ->
                        (SourceEndpoint) inbox.endpoint(INBOX + ":" + path, new Address(INBOX, path, sourceOptions)))
                .map(SourceEndpoint::sourceNow)
                .toList();
        String recipe = new JsonObject(Map.of("sources", paths, "table", target.toString(), "options", storableOptions))
                .toJson();
        return new Load(target.toString(), new Sources(sources), target, options, recipe);
    }
}
