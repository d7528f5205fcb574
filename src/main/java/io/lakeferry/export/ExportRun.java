package io.lakeferry.export;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.PartialFailure;
import io.lakeferry.ledger.Journal;
import io.lakeferry.ledger.Journals;
import io.lakeferry.ledger.Run;
import io.lakeferry.ledger.RunFile;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.ledger.Totals;
import io.lakeferry.load.LoadServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** One run of an export. It enters the ledger once it has something to do, so that an idle poll leaves no trace. */
final class ExportRun {
    private static final int FAILURES_SHOWN = 10;

    private final LoadServices services;
    private final Export export;
    private final TargetLedger ledger;
    private final ZonedDateTime time;
    private final List<String> targets = new ArrayList<>();
    private final List<RunFile> failed = new ArrayList<>();
    private Totals totals = Totals.NONE;
    private Journal journal = Journal.NONE;
    private final String id = UUID.randomUUID().toString();
    private boolean begun;

    ExportRun(LoadServices services, Export export) {
        this.services = services;
        this.export = export;
        this.ledger = services.ledger()
                .target(ExportComponent.SCHEME, export.location().toString());
        this.time = ZonedDateTime.now(export.options().zone());
    }

    /** Does the work, and logs how it ended. Throws a PartialFailure if a source file failed beside the others. */
    ExportReport logged(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error failure) {
            if (!targets.isEmpty()) {
                tell(report());
            }
            logFailure(failure);
            throw failure;
        }
        String failures = firstOf(
                failed.stream().map(file -> String.valueOf(file.failure())).toList());
        if (begun || services.ledger().runs().lastBrokeOff(ledger, export.id())) {
            end(failed.isEmpty() ? Run.State.OK : Run.State.FILES_FAILED, failed.isEmpty() ? null : failures);
        }
        ExportReport report = report();
        if (!targets.isEmpty() || (failed.isEmpty() && !isDry())) {
            tell(report);
        }
        if (!failed.isEmpty()) {
            throw new PartialFailure(failures);
        }
        return report;
    }

    static String firstOf(List<String> failures) {
        return failures.stream().limit(FAILURES_SHOWN).collect(Collectors.joining("\n"))
                + (failures.size() > FAILURES_SHOWN ? "\n... and " + (failures.size() - FAILURES_SHOWN) + " more" : "");
    }

    private ExportReport report() {
        return new ExportReport(
                export.id(),
                export.location().toString(),
                List.copyOf(targets),
                totals,
                Duration.between(time.toInstant(), Instant.now()));
    }

    private void tell(ExportReport report) {
        services.operator().exported(export.id(), report.summary(), !targets.isEmpty());
    }

    private void logFailure(Throwable failure) {
        // What stops a command before it starts is told to whoever typed it, and is nothing to retry.
        if (!begun && export.isByHand()) {
            return;
        }
        try {
            end(services.stop().isRequested() ? Run.State.INTERRUPTED : Run.State.FAILED, Causes.explain(failure));
        } catch (Failure unlogged) {
            failure.addSuppressed(unlogged);
        }
    }

    private void end(Run.State state, @Nullable String error) {
        journal().files(failed);
        journal().end(state, totals, error);
    }

    String id() {
        return id;
    }

    /** Enters the run in the ledger, if it is not there yet. */
    Journal journal() {
        if (!begun) {
            services.ledger().runs().begin(id, ledger, export.id(), export.recipe());
            journal = Journal.of(services.ledger(), id, export.id());
            begun = true;
        }
        return journal;
    }

    void progress(String step) {
        journal().progress(step, 0, 0);
        services.operator().progress(step, 0, 0);
    }

    void wrote(Store store, String target, List<Store.Draft> files, long rows) {
        targets.add(store.address(target));
        totals = totals.plus(new Totals(
                files.size(),
                rows,
                0,
                files.stream().mapToLong(Store.Draft::bytes).sum()));
        List<RunFile> written = files.stream()
                .map(file ->
                        new RunFile(store.address(file.path()), files.size() == 1 ? rows : -1, 0, file.bytes(), null))
                .toList();
        journal().files(written);
        exported(written);
    }

    /** Source files and written ones can then be found by name. */
    void exported(List<RunFile> files) {
        journal().exported(ledger.name(), files);
    }

    void wouldWrite(String origin, String address) {
        services.operator()
                .exported(
                        export.id(),
                        "Dry run: would export " + origin + " to " + address + ". Nothing was changed.",
                        true);
    }

    void failed(String address, String reason) {
        failed.add(RunFile.failed(address, reason));
    }

    /** Runs work in a new folder for working copies, and deletes it. */
    <T> T inFolder(IOFunction<Path, T> work) {
        Path folder = services.spool().resolve("export-" + UUID.randomUUID());
        try {
            return work.apply(Files.createDirectories(folder));
        } catch (IOException unwritable) {
            throw services.cannotWrite(unwritable);
        } finally {
            // A process that only exports has no load to clear away what a killed run left.
            services.sweepSpool(folder.getFileName().toString()::equals);
        }
    }

    boolean isGoingOn(String otherRun) {
        return new Journals(services.ledger())
                .run(otherRun)
                .filter(other -> other.state() == Run.State.RUNNING)
                .isPresent();
    }

    void checkStop() {
        services.stop().check();
    }

    boolean isDry() {
        return services.dryRun();
    }

    Export export() {
        return export;
    }

    ExportOptions options() {
        return export.options();
    }

    TargetLedger ledger() {
        return ledger;
    }

    ZonedDateTime time() {
        return time;
    }
}
