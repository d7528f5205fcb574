package io.lakeferry.source.inbox;

import io.lakeferry.settings.OptionsComponent;

/** {@code inbox:PATH-OR-URL}. */
public final class InboxComponent extends OptionsComponent {
    @Override
    public InboxEndpoint endpoint(String uri, Address address) {
        return new InboxEndpoint(uri, this, address);
    }
}
