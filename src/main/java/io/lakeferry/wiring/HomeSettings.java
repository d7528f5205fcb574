package io.lakeferry.wiring;

import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** The {@code lakeferry.*} settings. */
public final class HomeSettings {
    @UriParam(
            defaultValue = ".lakeferry",
            description = "The folder for the ledger, for parts that wait for their upload, and for the embedded stage"
                    + " and warehouse.")
    String home = ".lakeferry";

    @UriParam(description = "A folder of mounted secrets: one file for each key, named as the key.")
    @SuppressWarnings("UnusedVariable") // Settings reads it before it can bind anything. It is declared here.
    private @Nullable String secrets;
}
