package io.lakeferry.source.inbox;

import io.lakeferry.settings.Options;
import io.lakeferry.settings.OptionsComponent;
import org.apache.camel.Endpoint;

/** {@code inbox:PATH}. */
public final class InboxComponent extends OptionsComponent {
    @Override
    public Endpoint endpoint(String uri, Address address) {
        return new InboxEndpoint(uri, this, address.path(), Options.bind(new InboxOptions(), address.options()));
    }
}
