package io.lakeferry.cli;

import io.lakeferry.failure.Failure;
import io.lakeferry.preview.Preview;
import io.lakeferry.preview.Previewer;
import io.lakeferry.preview.Visible;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Shown;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.Source;
import io.lakeferry.wiring.HandSource;
import java.util.Map;

/** The files that preview or guess looks at, listed once. */
final class Look {
    private static final int FAILURES_SHOWN = 10;

    private final Session session;
    private final HandSource source;
    private final Source.Listing listing;

    Look(Session session, HandSource source) {
        this.session = session;
        this.source = source;
        Source files = source.alone(Settings.read(session.directory(), session.environment()), session.stop());
        listing = files.list();
        if (!listing.waiting().isEmpty()) {
            say("Left out, as unfinished: " + Shown.some(listing.waiting()));
        }
        if (listing.ready().isEmpty()) {
            throw new Failure("There is no file to look at in " + files.description() + ".");
        }
    }

    Preview read(Map<String, String> furtherOptions, int rows) {
        ReadOptions options = source.readOptions(furtherOptions);
        return Previewer.read(listing, options, rows, (done, total) -> {
            session.stop().check();
            session.terminal().progress(furtherOptions.isEmpty() ? "Reading" : "Checking", done, total);
        });
    }

    /** Tells what a load would warn of, and why it would fail. */
    void report(Preview preview) {
        if (!preview.withoutRows().isEmpty()) {
            say("No rows in " + Shown.some(preview.withoutRows()));
        }
        preview.groups().forEach(group -> group.warnings().forEach(warning -> say("Warning: " + warning)));
        for (Preview.FailedFile file :
                preview.failed().stream().limit(FAILURES_SHOWN).toList()) {
            say("Error: " + file.problem().getMessage());
            file.problem().badRows().stream().skip(1).forEach(row -> say("  " + row));
        }
        if (preview.failed().size() > FAILURES_SHOWN) {
            say(preview.failed().size() + " files failed. preview --json lists them all.");
        }
    }

    private void say(String line) {
        session.terminal().say(Visible.text(line));
    }
}
