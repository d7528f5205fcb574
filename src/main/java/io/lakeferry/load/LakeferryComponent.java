package io.lakeferry.load;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.OptionsComponent;
import io.lakeferry.settings.OptionsComponent.Address;
import io.lakeferry.table.TableName;
import org.apache.camel.Endpoint;

/** {@code lakeferry:[[catalog.]schema.]table}. */
public final class LakeferryComponent extends OptionsComponent {
    public static TableName target(String text) {
        TableName table;
        try {
            table = text.matches("(?s)(.*\\.)?\\*")
                    ? TableName.parse(text.replaceFirst("\\*$", "t")).sibling(TableName.WILDCARD)
                    : TableName.parse(text);
        } catch (IllegalArgumentException wrong) {
            throw new UsageFailure("\"" + text + "\" is not a table name: " + wrong.getMessage() + ".");
        }
        if (table.table().equals(History.TABLE)) {
            throw new UsageFailure(History.TABLE + " is Lakeferry's own record of loads. Choose another table.");
        }
        return table;
    }

    @Override
    public Endpoint endpoint(String uri, Address address) {
        return new LakeferryEndpoint(uri, this, target(address.path()), LoadOptions.of(address.options()));
    }
}
