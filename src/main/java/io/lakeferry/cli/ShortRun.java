package io.lakeferry.cli;

import io.lakeferry.wiring.Background;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.commons.io.IOUtils;

/**
 * Keeps the optimizing compiler for the code that handles rows. Left alone, it spends a third of a command's CPU time on
 * class loading and frameworks, while that code waits in its queue. A jar can carry no JVM options, so this asks the JVM.
 */
final class ShortRun {
    static final String DIRECTIVES = "/lakeferry/short-run-directives.txt";

    private ShortRun() {}

    /** A process that serves has time to compile everything, and the other commands end before this would pay. */
    static void prepareFor(String... arguments) {
        List<String> words = List.of(arguments);
        if (words.indexOf("load") == 0 || words.contains("--once")) {
            Background.start(ShortRun::prepare);
        }
    }

    /** Gives the JVM's answer. */
    static String prepare() {
        try {
            Path file = Files.createTempFile("lakeferry", ".txt");
            file.toFile().deleteOnExit();
            Files.write(file, IOUtils.resourceToByteArray(DIRECTIVES));
            Object answer = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "compilerDirectivesAdd",
                            new Object[] {new String[] {'"' + file.toString() + '"'}},
                            new String[] {String[].class.getName()});
            Files.delete(file);
            return String.valueOf(answer);
        } catch (IOException | JMException refused) {
            // Such as by another JVM than HotSpot. The command is only slower for it.
            return refused.toString();
        }
    }
}
