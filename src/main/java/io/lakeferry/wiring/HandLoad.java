package io.lakeferry.wiring;

import io.lakeferry.load.LakeferryComponent;
import io.lakeferry.load.Load;
import io.lakeferry.settings.OptionsComponent.Address;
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

    /** The load that {@link Load#recipe()} describes. Options that are secret were not stored. */
    public static HandLoad fromRecipe(String recipe) {
        JsonObject stored = Jsoner.deserialize(recipe, new JsonObject());
        return new HandLoad(
                List.copyOf(stored.<Collection<String>>getCollection("sources")),
                stored.getString("table"),
                stored.<Map<String, String>>getMap("options"));
    }

    public Load in(CamelContext context) {
        List<String> paths = source.addresses().stream().map(Address::path).toList();
        Map<String, String> storable = new TreeMap<>(
                source.values(given -> !given.option().annotation().secret()));
        String recipe =
                new JsonObject(Map.of("sources", paths, "table", target.toString(), "options", storable)).toJson();
        return new Load(target.toString(), source.in(context), target, source.loadOptions(), recipe);
    }
}
