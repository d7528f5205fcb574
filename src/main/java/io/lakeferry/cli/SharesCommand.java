package io.lakeferry.cli;

import io.lakeferry.preview.Visible;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.sharing.Clients;
import io.lakeferry.source.sharing.client.SharingClient;
import io.lakeferry.source.sharing.client.TableRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "shares", description = "List the shares, schemas and tables that a Delta Sharing profile can read.")
final class SharesCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "PROFILE", description = "The provider's file, such as config.share.")
    private @Nullable String profile;

    @Option(
            names = "--set",
            paramLabel = "OPTION=VALUE",
            description = "A connection option of delta-sharing:, such as proxy, or connection in place of PROFILE.")
    private Map<String, String> options = new LinkedHashMap<>();

    @Override
    int run(Session session) {
        if (profile != null) {
            options.put("profile", profile);
        }
        SharingClient client = Clients.toLookAround(
                options, Settings.read(session.directory(), session.environment()), session.stop());
        List<String> shares = client.shares();
        if (shares.isEmpty()) {
            session.terminal().say("The provider shares nothing with this login.");
        }
        for (String share : shares) {
            session.terminal().print(Visible.text(share));
            for (String schema : client.schemas(share)) {
                session.terminal().print(Visible.text("  " + share + "." + schema));
                for (TableRef table : client.tables(share, schema)) {
                    session.terminal().print(Visible.text("    " + table));
                }
            }
        }
        return Main.OK;
    }
}
