package io.lakeferry.load;

import io.lakeferry.source.Source;
import io.lakeferry.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One run's worth of work: a source, a table and how to load it.
 *
 * @param id the route's id, or the table's name for a load without a route
 * @param recipe the arguments that repeat a load without a route. Such a load tries failed files again, and always
 *     asks the warehouse what is loaded.
 */
public record Load(
        String id,
        Source source,
        TableName target,
        LoadOptions options,
        @Nullable String recipe) {
    boolean isByHand() {
        return recipe != null;
    }
}
