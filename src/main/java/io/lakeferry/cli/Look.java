package io.lakeferry.cli;

import io.lakeferry.failure.Failure;
import io.lakeferry.preview.Preview;
import io.lakeferry.preview.Previewer;
import io.lakeferry.preview.Visible;
import io.lakeferry.read.format.Shown;
import io.lakeferry.settings.Settings;
import io.lakeferry.source.Source;
import io.lakeferry.wiring.HandSource;
import java.util.Map;

/** The files that preview or guess looks at. No connection to them outlasts a reading. */
final class Look {
    private static final int FAILURES_SHOWN = 10;

    private final Session session;
    private final HandSource source;
    private final Settings settings;
    private boolean listedBefore;

    Look(Session session, HandSource source) {
        this.session = session;
        this.source = source;
        this.settings = Settings.read(session.directory(), session.environment());
    }

    Preview read(Map<String, String> furtherOptions, int rows) {
        try (Source files = source.alone(settings, session.stop())) {
            Source.Listing listing = list(files);
            files.expect(listing.ready());
            Preview preview = Previewer.read(listing, source.readOptions(furtherOptions), rows, (done, total) -> {
                session.stop().check();
                session.terminal().progress(furtherOptions.isEmpty() ? "Reading" : "Checking", done, total);
            });
            return source.isShared() ? preview.withOwnNames() : preview;
        }
    }

    private Source.Listing list(Source files) {
        Source.Listing listing = files.list();
        if (!listing.waiting().isEmpty() && !listedBefore) {
            say("Left out, as unfinished: " + Shown.some(listing.waiting()));
        }
        listedBefore = true;
        if (listing.ready().isEmpty()) {
            throw new Failure("There is no file to look at in " + files.description() + ".");
        }
        return listing;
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
