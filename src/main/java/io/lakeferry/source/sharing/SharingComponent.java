package io.lakeferry.source.sharing;

import io.lakeferry.settings.OptionsComponent;

/** {@code delta-sharing:share[.schema[.table]]}. */
public final class SharingComponent extends OptionsComponent {
    public static final String SCHEME = "delta-sharing";

    @Override
    public SharingEndpoint endpoint(String uri, Address address) {
        return new SharingEndpoint(uri, this, address);
    }
}
