package io.lakeferry.cli;

import io.lakeferry.load.Operator;
import io.lakeferry.wiring.Installation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run a statement on the warehouse.")
final class SqlCommand extends Subcommand {
    @Parameters(paramLabel = "STATEMENT")
    private String statement = "";

    @Option(names = "--json", description = "Print one JSON object for each row, with exact numbers.")
    private boolean json;

    @Override
    int run(Session session) {
        ResultPrinter printer = new ResultPrinter(session.terminal().results());
        try (Installation installation = session.installation(Operator.LOG, false)) {
            if (installation
                    .warehouse()
                    .execute(statement, json ? printer::printJson : printer::printTable)
                    .isEmpty()) {
                session.terminal().say("Done.");
            }
        }
        return Main.OK;
    }
}
