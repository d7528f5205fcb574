package io.lakeferry.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** What the commands share. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private Main main;

    /** Gives the exit code. */
    abstract int run(Session session) throws Exception;

    @Override
    public final Integer call() throws Exception {
        return run(main.session);
    }
}
