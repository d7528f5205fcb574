package io.lakeferry.cli;

import io.lakeferry.failure.LogIds;
import io.lakeferry.settings.Settings;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sends every library's log through the terminal, and so through the scrubbing of secrets. */
final class Logging extends Handler {
    // The loggers are held in fields, or their levels would be collected with them.
    private static final Logger ROOT = Logger.getLogger("");
    private static final Logger OURS = Logger.getLogger("io.lakeferry");

    /** Heard from warnings upwards. The log steps of routes have other names, and are heard in full. */
    private static final List<Logger> LIBRARIES =
            loggers("org.apache.camel", "org.quartz", "org.springframework", "org.jdbi", "reactor", "okhttp3");

    /** These log the errors that they also throw, and that we put into words. */
    private static final List<Logger> ECHOES = loggers(
            "org.apache.camel.processor.errorhandler",
            "org.apache.camel.impl.engine.AbstractCamelContext",
            "org.apache.camel.main",
            "org.apache.sshd",
            "org.flywaydb",
            "org.sqlite",
            "com.zaxxer",
            "com.azure",
            "com.microsoft");

    private static final Logger FILE_SOURCE =
            Logger.getLogger("org.apache.camel.component.file.GenericFileOnCompletion");

    private static volatile boolean timed;
    private static volatile boolean json;

    private final Terminal terminal;
    private final boolean debug;

    private Logging(Terminal terminal, boolean debug) {
        this.terminal = terminal;
        this.debug = debug;
    }

    static void sendTo(Terminal terminal, boolean debug) {
        Stream.of(ROOT.getHandlers()).forEach(ROOT::removeHandler);
        ROOT.addHandler(new Logging(terminal, debug));
        OURS.setLevel(debug ? Level.FINE : Level.INFO);
        LIBRARIES.forEach(logger -> logger.setLevel(debug ? Level.INFO : Level.WARNING));
        ECHOES.forEach(logger -> logger.setLevel(debug ? Level.INFO : Level.OFF));
        // A stock source warns of a bad file at each poll.
        Set<String> said = ConcurrentHashMap.newKeySet();
        FILE_SOURCE.setFilter(
                entry -> debug || !entry.getMessage().startsWith("Rollback") || said.add(entry.getMessage()));
        timed = debug;
        json = false;
        LogIds.clear();
    }

    static void follow(Settings settings) {
        json = settings.bind("log.", new LogSettings()).format == LogSettings.Format.JSON;
    }

    /** For a process that serves, where it matters when something happened. */
    static void showTimes() {
        timed = true;
    }

    private static List<Logger> loggers(String... names) {
        return Stream.of(names).map(Logger::getLogger).toList();
    }

    @Override
    public void publish(LogRecord entry) {
        if (json) {
            terminal.sayAsItIs(JsonLog.line(entry, debug));
            return;
        }
        int level = entry.getLevel().intValue();
        String label =
                level >= Level.SEVERE.intValue() ? "Error: " : level >= Level.WARNING.intValue() ? "Warning: " : "";
        String time = timed ? entry.getInstant().truncatedTo(ChronoUnit.SECONDS) + " " : "";
        String trace = debug && entry.getThrown() != null ? "\n" + ExceptionUtils.getStackTrace(entry.getThrown()) : "";
        terminal.say(time + label + entry.getMessage() + trace);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
