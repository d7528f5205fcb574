package io.lakeferry.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shares each Delta table in a folder as {@code demo.tables.NAME} for trials by hand, writes a profile, and waits to
 * be ended. Tables may change, come and go meanwhile.
 */
public final class SharingByHand {
    private SharingByHand() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 2) {
            System.err.println("Usage: SharingByHand FOLDER-OF-TABLES PROFILE-TO-WRITE");
            System.exit(2);
        }
        SharingServer server = new SharingServer();
        Set<String> shared = Set.of();
        server.profile(Path.of(arguments[1]));
        while (true) {
            Set<String> found = new HashSet<>();
            try (Stream<Path> folders = Files.list(Path.of(arguments[0]))) {
                for (Path folder : folders.filter(table -> Files.isDirectory(table.resolve("_delta_log")))
                        .toList()) {
                    String name = "demo.tables." + folder.getFileName();
                    found.add(name);
                    if (!shared.contains(name)) {
                        server.share(name, folder);
                        System.out.println("delta-sharing:" + name + "?profile=" + arguments[1]);
                    }
                }
            }
            shared.stream().filter(name -> !found.contains(name)).forEach(server::withdraw);
            shared = found;
            Thread.sleep(1000);
        }
    }
}
