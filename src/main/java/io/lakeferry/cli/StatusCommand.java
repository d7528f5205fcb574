package io.lakeferry.cli;

import io.lakeferry.ledger.Controls;
import io.lakeferry.ledger.Ledger;
import io.lakeferry.ledger.LoadStatus;
import io.lakeferry.ledger.Polls;
import io.lakeferry.ledger.Run;
import io.lakeferry.ledger.Schedules;
import io.lakeferry.ledger.Standing;
import io.lakeferry.ledger.Standings;
import io.lakeferry.load.Fields;
import io.lakeferry.load.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show each load's state and next run, what is stuck, and the latest runs.")
final class StatusCommand extends Subcommand {
    private static final int RUNS_SHOWN = 10;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    int run(Session session) {
        try (Ledger ledger = session.ledger()) {

            List<Run> runs = ledger.runs().recent(RUNS_SHOWN);
            Map<String, Instant> due = new Schedules(ledger).all();
            Map<String, Instant> paused = new Controls(ledger).paused();
            Map<String, Standing> standings = new TreeMap<>();
            Standings.of(ledger, Instant.now()).forEach(standing -> standings.put(standing.id(), standing));
            List<LoadStatus> loads = standings.values().stream()
                    .flatMap(load -> load.tables().stream())
                    .toList();
            if (json) {
                Map<String, Object> all = new LinkedHashMap<>();
                all.put(
                        "loads",
                        loads.stream().map(load -> json(load, standings)).toList());
                all.put("standings", byLoad(standings, Fields::of));
                all.put("nextRuns", byLoad(due, StatusCommand::time));
                all.put("paused", byLoad(paused, StatusCommand::time));
                all.put("lastPolls", byLoad(new Polls(ledger).all(), StatusCommand::json));
                all.put("runs", runs.stream().map(Fields::of).toList());
                session.terminal().results().println(Json.text(all));
            } else if (standings.isEmpty()) {
                session.terminal().print("No load has run here yet.");
            } else {
                Map<String, String> next = byLoad(due, StatusCommand::time);
                next.replaceAll((id, time) -> paused.containsKey(id) ? "paused" : time);
                print(session.terminal(), loads, standings, runs, next);
                Standings.warnings(ledger).forEach(warning -> session.terminal().print("\n" + warning));
            }
        }
        return Main.OK;
    }

    private static void print(
            Terminal terminal,
            List<LoadStatus> loads,
            Map<String, Standing> standings,
            List<Run> runs,
            Map<String, String> due) {
        TextTable overview = new TextTable("LOAD", "STATE", "LAST RUN", "NEXT RUN", "TABLE", "WAREHOUSE");
        for (LoadStatus load : loads) {
            Run last = load.lastRun();
            overview.add(
                    load.id(),
                    state(load, standings),
                    time(last.started()),
                    due.getOrDefault(load.id(), ""),
                    last.table(),
                    last.target().warehouse());
        }
        standings.forEach((id, standing) -> {
            if (loads.stream().noneMatch(load -> load.id().equals(id))) {
                overview.add(id, standing.state().word(), "", due.getOrDefault(id, ""), "", "");
            }
        });
        terminal.print(overview.toString());
        standings.values().forEach(standing -> printTrouble(terminal, standing));

        for (LoadStatus load : loads) {
            if (load.removed()) {
                continue;
            }
            if (load.state() == Run.State.FAILED) {
                terminal.print("\n" + load.id() + " failed: " + load.lastRun().error());
            }
            if (!load.stuck().isEmpty()) {
                terminal.print("\nStuck in " + load.id() + " (mend the "
                        + load.lastRun().target().unit() + ", or use retry or skip):");
                load.stuck().forEach(file -> terminal.print("  " + file.reason()));
            }
            if (!load.skipped().isEmpty()) {
                terminal.print("\nSkipped in " + load.id() + ":");
                load.skipped().forEach(file -> terminal.print("  " + file.address()));
            }
        }

        TextTable latest = new TextTable("STARTED", "LOAD", "STATE", "LOADED");
        runs.forEach(run -> latest.add(
                time(run.started()),
                run.loadId(),
                word(run.state()),
                Words.totals(run.totals(), run.target().unit())));
        if (!runs.isEmpty()) {
            terminal.print("\n" + latest);
        }
    }

    /** What no one table shows. */
    private static void printTrouble(Terminal terminal, Standing load) {
        if (load.failsOutsideRuns()) {
            terminal.print("\n" + load.id() + " failed: " + load.error());
        }
        if (load.overdue()) {
            Instant data = load.lastData();
            terminal.print("\n" + load.id() + " is overdue: "
                    + (data == null ? "no rows have come yet." : "rows last came at " + time(data) + "."));
        }
    }

    private static String state(LoadStatus load, Map<String, Standing> standings) {
        return Objects.requireNonNull(standings.get(load.id())).stateOf(load).word();
    }

    private static <T, V> Map<String, V> byLoad(Map<String, T> values, Function<T, V> shown) {
        Map<String, V> all = new TreeMap<>();
        values.forEach((id, value) -> all.put(id, shown.apply(value)));
        return all;
    }

    private static Map<String, @Nullable Object> json(Polls.Last poll) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("ended", poll.ended().toString());
        fields.put("error", poll.error());
        fields.put(
                "lastSuccess",
                poll.succeeded() == null ? null : poll.succeeded().toString());
        return fields;
    }

    private static Map<String, Object> json(LoadStatus load, Map<String, Standing> standings) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("id", load.id());
        fields.put("state", state(load, standings));
        fields.put("table", load.lastRun().table());
        fields.put("warehouse", load.lastRun().target().warehouse());
        fields.put("lastRun", Fields.of(load.lastRun()));
        fields.put("stuck", load.stuck().stream().map(Fields::of).toList());
        fields.put("skipped", load.skipped().stream().map(Fields::of).toList());
        return fields;
    }

    private static String word(Run.State state) {
        return Standing.State.of(state).word();
    }

    private static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
