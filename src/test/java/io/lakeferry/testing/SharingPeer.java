package io.lakeferry.testing;

import java.nio.file.Path;
import java.util.Locale;

/** The Delta Sharing project's own Python client, in the interpreter that {@code lakeferry.python} names. */
public final class SharingPeer {
    private SharingPeer() {}

    /** The script finds the package as {@code sharing}, and the profile's path as {@code profile}. */
    public static ProcessBuilder script(Path profile, String script) {
        ProcessBuilder builder = new ProcessBuilder(
                System.getProperty("lakeferry.python"),
                "-c",
                "import sys, delta_sharing as sharing\nprofile = sys.argv[1]\n" + script,
                profile.toString());
        builder.environment()
                .keySet()
                .removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
        return builder;
    }
}
