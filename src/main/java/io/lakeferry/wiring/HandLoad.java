package io.lakeferry.wiring;

import io.lakeferry.failure.Failure;
import io.lakeferry.load.LakeferryComponent;
import io.lakeferry.load.Load;
import io.lakeferry.table.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;

/** A load without a route. Creating it checks the table's name and the options. */
public final class HandLoad {
    private final HandSource source;
    private final TableName target;

    /** The sources and options are those of a {@link HandSource}. */
    public HandLoad(List<String> sources, String table, Map<String, String> options) {
        this.source = new HandSource(sources, options);
        this.target = LakeferryComponent.target(table);
    }

    /** The load that {@link Load#recipe()} describes. Of a secret option only the name was stored. */
    public static HandLoad fromRecipe(String recipe) {
        JsonObject stored = Jsoner.deserialize(recipe, new JsonObject());
        Collection<String> secrets = stored.getCollection("secrets");
        if (!secrets.isEmpty()) {
            throw new Failure("It was given " + String.join(" and ", secrets)
                    + ", and secrets are not stored. Run the same load command again.");
        }
        return new HandLoad(
                List.copyOf(stored.<Collection<String>>getCollection("sources")),
                stored.getString("table"),
                stored.<Map<String, String>>getMap("options"));
    }

    public void run(Engine engine) {
        Load load = in(engine.context());
        try {
            engine.loader().run(load);
        } finally {
            load.source().close();
        }
    }

    /** The caller closes its source. */
    public Load in(CamelContext context) {
        Map<String, String> storable = new TreeMap<>(
                source.values(given -> !given.option().annotation().secret()));
        List<String> secrets = source.given().stream()
                .map(HandSource.Given::name)
                .filter(name -> !storable.containsKey(name))
                .toList();
        String recipe = new JsonObject(Map.of(
                        "sources",
                        source.sources(),
                        "table",
                        target.toString(),
                        "options",
                        storable,
                        "secrets",
                        secrets))
                .toJson();
        return new Load(target.toString(), source.in(context), target, source.loadOptions(), recipe);
    }
}
