package io.lakeferry.monitor;

import io.lakeferry.ledger.HeldFile;
import io.lakeferry.ledger.Journals;
import io.lakeferry.ledger.LoadStatus;
import io.lakeferry.ledger.LoadSums;
import io.lakeferry.ledger.Polls;
import io.lakeferry.ledger.Request;
import io.lakeferry.ledger.Run;
import io.lakeferry.load.Words;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One load or export.
 *
 * @param notice what came of the action that led here
 * @param held stuck files, and then skipped ones
 */
record LoadPage(LoadView load, String notice, RunList runs, List<HeldFile> held, Pager heldPager) {
    /** Long enough that "nothing new" can be the answer to a click. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(3);

    /** A page of a load's runs, newest first. The next page begins after the last of them. */
    record RunList(List<Run> runs, boolean isFirst, Optional<String> next) {
        private static final int SIZE = 20;

        static RunList of(LoadView load, Parameters parameters) {
            Optional<String> before = parameters.find("before");
            Journals journals = new Journals(load.monitor().ledger());
            if (before.isPresent() && journals.run(before.get()).isEmpty()) {
                throw new Refusal(400, "before is not the id of a run. Old runs are pruned from the ledger.");
            }
            List<Run> runs = journals.runsOf(load.id(), before.orElse(null), SIZE + 1);
            return new RunList(
                    runs.stream().limit(SIZE).toList(),
                    before.isEmpty(),
                    runs.size() > SIZE ? Optional.of(runs.get(SIZE - 1).id()) : Optional.empty());
        }
    }

    static Reply show(Monitor monitor, Parameters parameters) {
        LoadView load = LoadView.of(monitor, parameters);
        List<HeldFile> held = Stream.concat(
                        load.standing().stuck().stream(),
                        load.standing().tables().stream().flatMap(table -> table.skipped().stream()))
                .toList();
        Pager pager = new Pager(Links.load(load.id()) + "&", parameters.page(), held.size());
        return Html.page(
                "load",
                new LoadPage(
                        load,
                        notice(load, parameters),
                        RunList.of(load, parameters),
                        held.stream().skip(pager.skipped()).limit(Pager.SIZE).toList(),
                        pager));
    }

    static Reply act(Monitor monitor, Parameters parameters) {
        LoadView load = LoadView.of(monitor, parameters);
        String action = parameters.require("action");
        String done = Links.load(load.id()) + "&done=" + Links.encoded(action);
        if (action.equals("skip") || action.equals("unskip")) {
            skip(load, parameters.require("file"), action.equals("skip"));
            return Reply.seeOther(done);
        }
        Optional<Request> made = Action.named(action).on(load);
        return Reply.seeOther(
                action.equals("dismiss")
                        ? "./"
                        : done
                                + made.map(request -> "&request="
                                                + Action.await(monitor, parameters, request.id(), SHORT_WAIT)
                                                        .id())
                                        .orElse(""));
    }

    private static void skip(LoadView load, String address, boolean skip) {
        boolean found = false;
        for (LoadStatus table : load.standing().tables()) {
            for (HeldFile file : skip ? table.stuck() : table.skipped()) {
                if (file.address().equals(address)) {
                    table.lastRun().target().hold(file.in(skip ? HeldFile.State.SKIPPED : HeldFile.State.RETRYING));
                    found = true;
                }
            }
        }
        if (!found) {
            throw new Refusal(
                    409, "That " + load.standing().unit() + " is no longer " + (skip ? "stuck." : "skipped."));
        }
    }

    private static String notice(LoadView load, Parameters parameters) {
        return switch (parameters.find("done").orElse("")) {
            case "run", "retry" ->
                load.id()
                        + outcome(
                                Action.await(load.monitor(), parameters, parameters.require("request"), Duration.ZERO),
                                load.standing().unit());
            case "pause", "resume" -> load.id() + (load.paused() ? " is paused." : " is on its schedule again.");
            case "skip" -> load.id() + " will pass over the " + load.standing().unit() + " until it changes.";
            case "unskip" -> load.id() + " will try the " + load.standing().unit() + " again.";
            default -> "";
        };
    }

    private static String outcome(Request request, String unit) {
        String unsettled = request.unsettled() ? " Some files are still being written." : "";
        return switch (request.state()) {
            case QUEUED -> " is about to run.";
            case RUNNING -> " is running.";
            case FAILED -> " failed: " + request.error();
            case OK ->
                (request.foundNothingNew() ? " found nothing new." : ": " + Words.totals(request.totals(), unit) + ".")
                        + unsettled;
        };
    }

    /** Also a look that found nothing new, and so made no run. */
    Optional<Polls.Last> lastPoll() {
        return Optional.ofNullable(new Polls(load.monitor().ledger()).all().get(load.id()));
    }

    Optional<String> schedule() {
        return load.monitor().routes().course(load.id()).map(Routes.Course::schedule);
    }

    List<Chart> charts() {
        LoadSums sums = new LoadSums(load.monitor().ledger());
        return List.of(Chart.hours(sums, load.id(), 48), Chart.days(sums, load.id(), 30));
    }
}
