package io.lakeferry.load;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.ledger.Journal;
import io.lakeferry.ledger.Run;
import io.lakeferry.ledger.Runs;
import io.lakeferry.ledger.TargetLedger;
import io.lakeferry.ledger.Totals;
import io.lakeferry.source.SourceTable;
import io.lakeferry.source.TablesSource;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads each table of a source into its own target.
 *
 * @param loader runs one of those loads
 */
record TableLoads(LoadServices services, Load load, TablesSource source, Function<Load, LoadReport> loader) {
    private static final Pattern NUMBERED = Pattern.compile("(.*)__v(\\d{1,9})");

    /** Where rows go that no longer fit this table. */
    static TableName successor(TableName table) {
        Matcher numbered = NUMBERED.matcher(table.table());
        return table.sibling(
                numbered.matches()
                        ? numbered.group(1) + "__v" + (Long.parseLong(numbered.group(2)) + 1)
                        : table.table() + "__v2");
    }

    LoadReport run() {
        Instant started = Instant.now();
        List<LoadReport> reports = new ArrayList<>();
        if (load.target().isWildcard()) {
            List<SourceTable> tables = list();
            reports.addAll(loadEach(tables));
            new WithdrawnTables(services, load, source)
                    .besides(tables)
                    .forEach((address, reason) -> reports.add(failed(address, reason, false)));
        } else {
            reports.addAll(loadInto(list().get(0), load.target(), load.options().letsTablesOverwrite()));
        }
        LoadReport total = new LoadReport(
                load.id(),
                services.warehouse().description(),
                load.target().isWildcard()
                        ? load.target().toString()
                        : reports.get(reports.size() - 1).table(),
                reports.stream().map(LoadReport::totals).reduce(Totals.NONE, Totals::plus),
                Duration.between(started, Instant.now()),
                reports.stream()
                        .flatMap(report -> report.failed().stream())
                        .distinct()
                        .toList(),
                List.of(),
                reports.stream().anyMatch(LoadReport::unsettled),
                "table");
        // A log, which is silent on tables with nothing new, would tell of a lone table twice.
        if (load.target().isWildcard()
                && reports.size() > 1
                && (total.totals().files() > 1 || services.operator() != Operator.LOG)) {
            services.operator().finished(total);
        }
        return total;
    }

    /** The log has a failure here under the target's name, which may be a schema's. */
    private List<SourceTable> list() {
        Runs runs = services.ledger().runs();
        TargetLedger target = ledgerOf(load.target());
        try {
            List<SourceTable> tables = source.tables();
            if (load.target().isWildcard() && runs.lastBrokeOff(target, load.id())) {
                begin(target).end(Run.State.OK, Totals.NONE, null);
            }
            return tables;
        } catch (Failure failure) {
            if (!load.isByHand() && !services.stop().isRequested()) {
                begin(target).end(Run.State.FAILED, Totals.NONE, Causes.explain(failure));
            }
            throw failure;
        }
    }

    private Journal begin(TargetLedger target) {
        return Journal.of(
                services.ledger(), services.ledger().runs().begin(target, load.id(), load.recipe()), load.id());
    }

    private List<LoadReport> loadEach(List<SourceTable> tables) {
        ExecutorService threads = Executors.newFixedThreadPool(source.tablesAtOnce());
        try {
            List<CompletableFuture<List<LoadReport>>> loads = tables.stream()
                    .map(table -> CompletableFuture.supplyAsync(() -> loadAlone(table), threads))
                    .toList();
            List<LoadReport> reports =
                    loads.stream().flatMap(each -> each.join().stream()).toList();
            services.stop().check();
            return reports;
        } finally {
            threads.shutdown();
        }
    }

    /** One table's failure stops no other. */
    private List<LoadReport> loadAlone(SourceTable table) {
        try {
            services.stop().check();
            String name = String.join("__", table.name()).replaceAll("[^\\p{L}\\p{M}\\p{N}_-]", "_");
            return loadInto(
                    table, load.target().sibling(LakeferryComponent.target(name).table()), false);
        } catch (RuntimeException failure) {
            // All tables fail alike for a missing schema, and so are reported as one.
            String subject = failure instanceof WarehouseFailure refusal
                            && refusal.kind() == WarehouseFailure.Kind.MISSING_SCHEMA
                    ? load.target().toString()
                    : table.address();
            return List.of(failed(subject, subject + ": " + Causes.explain(failure), !Causes.isLasting(failure)));
        }
    }

    /** Goes on to the target's successors while the source has outgrown them. */
    private List<LoadReport> loadInto(SourceTable table, TableName first, boolean mayOverwrite) {
        List<LoadReport> reports = new ArrayList<>();
        for (TableName target = first; ; target = successor(target)) {
            OneTable one = new OneTable(table, mayOverwrite && reports.isEmpty());
            reports.add(loader.apply(new Load(load.id(), one, target, load.options(), load.recipe())));
            if (ledgerOf(target).held().stream()
                    .noneMatch(hold -> hold.address().equals(table.address()))) {
                return reports;
            }
        }
    }

    private TargetLedger ledgerOf(TableName target) {
        return services.ledger().target(services.warehouse().description(), target.toString());
    }

    private LoadReport failed(String address, String message, boolean mayPass) {
        List<LoadReport.FailedFile> failed = List.of(new LoadReport.FailedFile(address, message, List.of()));
        return new LoadReport(load.id(), "", "", Totals.NONE, Duration.ZERO, failed, List.of(), mayPass, "table");
    }
}
