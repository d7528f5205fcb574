package io.lakeferry.cli;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. Exit codes: 0 for success, 1 when a load failed, 2 for wrong usage or settings. */
@Command(
        name = "lakeferry",
        description = "Carries data into Databricks exactly once.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        usageHelpWidth = 100)
public final class Main {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int MISUSED = 2;

    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            InitCommand.class,
            RunCommand.class,
            LoadCommand.class,
            ExportCommand.class,
            PreviewCommand.class,
            GuessCommand.class,
            SharesCommand.class,
            SqlCommand.class,
            StatusCommand.class,
            CheckCommand.class,
            RetryCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            SkipCommand.class,
            ResetCommand.class,
            CompletionCommand.class);

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Show details and stack traces.")
    private boolean debug;

    final Session session;

    private Main(Session session) {
        this.session = session;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        ShortRun.prepareFor(arguments);
        // JDBC drivers pass timestamps through the machine's zone, which loses the hour that its clocks skip.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        Session session = new Session(Path.of(""), System.getenv(), Terminal.system(), new StopSignal());
        Signals.stopOnSignal(session);
        System.exit(run(session, arguments));
    }

    /** Runs one command, and gives its exit code. */
    public static int run(Session session, String... arguments) {
        Terminal terminal = session.terminal();
        CommandLine commands = parser(session, arguments)
                .setOut(new PrintWriter(terminal.results(), true, StandardCharsets.UTF_8))
                .setParameterExceptionHandler((wrong, all) -> misused(terminal, wrong))
                .setExecutionStrategy(parsed -> {
                    Logging.sendTo(terminal, parsed.commandSpec().commandLine().<Main>getCommand().debug);
                    if (String.join("", arguments).indexOf('\uFFFD') >= 0) {
                        return report(
                                new UsageFailure(
                                        "An argument has characters that this locale cannot spell. Run Lakeferry under a UTF-8 locale, such as LC_ALL=C.UTF-8."));
                    }
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setExecutionExceptionHandler((thrown, command, parsed) -> report(thrown));
        String version = Objects.toString(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
        commands.getCommandSpec().version("Lakeferry " + version);
        try {
            return commands.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        } finally {
            terminal.flush();
        }
    }

    /** Reading every command's annotations would cost a small load a twentieth of its time. */
    public static CommandLine parser(Session session, String... arguments) {
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(command -> command != CompletionCommand.class
                        && arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        CommandLine commands = new CommandLine(new Main(session));
        (named.isEmpty() ? COMMANDS : named).forEach(commands::addSubcommand);
        // An argument such as @daily is no file of further arguments.
        return commands.setExpandAtFiles(false);
    }

    /** Tells the user of an error, and gives the exit code for it. */
    static int report(Throwable thrown) {
        return report("", thrown);
    }

    static int report(String subject, Throwable thrown) {
        boolean expected = Causes.find(thrown, Failure.class).isPresent();
        LoggerFactory.getLogger(Main.class)
                .error("{}{}{}", subject, Causes.explain(thrown), expected ? "" : " (--debug shows where)", thrown);
        return Causes.find(thrown, UsageFailure.class).isPresent() ? MISUSED : FAILED;
    }

    private static int misused(Terminal terminal, ParameterException wrong) {
        String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
        String suggestion = wrong instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? " Did you mean " + unmatched.getSuggestions().get(0) + "?"
                : "";
        terminal.say("Error: " + wrong.getMessage() + "." + suggestion + "\nSee " + command + " --help.");
        return MISUSED;
    }
}
