package io.lakeferry.read;

import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Blocks;
import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.value.Belief;
import io.lakeferry.read.value.Conventions;
import io.lakeferry.read.value.Slot;
import io.lakeferry.read.value.Spellings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table of a file. The first block is checked on the calling thread, so that a small file needs no other.
 * Workers check the rest, and their results are taken in order.
 */
final class MemberRead {
    private static final int OVERSIZE_CHARS = 2 * Limits.BLOCK_CHARS;

    /** Short rows of a wide table, and exponents, can stage a thousand times their size. */
    private static final int MOST_WAITING_BYTES = 8 * Limits.BLOCK_CHARS;

    private static final int BLOCKS_PER_BELIEF = 32;

    private final FileRead file;
    private final Knowledge knowledge;
    private final RowChecker.Plan plan;
    private final Records records;
    private final Blocks blocks;
    private final @Nullable Integer skipFooter;
    private final Tally tally;
    private final Conventions.Sheet sheet;
    private final Lookahead lookahead;
    private final Deque<Work> underWay = new ArrayDeque<>();
    private final List<String> notes = new ArrayList<>();
    private Conventions.Sheet preview;
    private List<Belief> beliefs;
    private RowChecker checker;

    /** A block that a worker has checked, except for the rows at its edges. */
    private record Checked(Lookahead edges, Tally tally, LongStream.Builder hashes) {}

    /** The result is empty if the block stages too much to wait in memory. */
    private record Work(Block block, Future<Optional<Checked>> result) {}

    MemberRead(FileRead file, Knowledge knowledge, RowChecker.Plan plan, @Nullable Integer skipFooter, Blocks blocks) {
        this.blocks = blocks;
        this.file = file;
        this.knowledge = knowledge;
        this.plan = plan;
        this.records = plan.records();
        this.skipFooter = skipFooter;
        tally = new Tally(plan.slots().size());
        sheet = sheet(tally);
        preview = sheet;
        lookahead = lookahead(footerRows() + 1, this::take);
        beliefs = knowledge.beliefs(sheet, preview);
        checker = new RowChecker(plan, beliefs, tally);
    }

    void read(Block first, boolean previewed) throws IOException {
        try {
            if (previewed) {
                preview(first);
            }
            lookahead.walk(first, false);
            int count = 1;
            for (Block block = next(); block != null; block = next()) {
                file.failIfHopeless(tally);
                if (Integer.bitCount(count) == 1 || count % BLOCKS_PER_BELIEF == 0) {
                    refreshBeliefs();
                }
                count++;
                dispatch(block);
            }
            joinAllBut(0);
            finish();
        } finally {
            underWay.forEach(work -> work.result().cancel(false));
        }
    }

    Tally tally() {
        return tally;
    }

    Conventions.Sheet sheet() {
        return sheet;
    }

    List<String> notes() {
        return notes;
    }

    private Conventions.Sheet sheet(Tally of) {
        return new Conventions.Sheet(
                file.name(),
                records.name(),
                records.choices().getOrDefault("delimiter", ""),
                records.pointIsDecimal(),
                plan.slots(),
                of.evidence);
    }

    private int footerRows() {
        return skipFooter == null ? 0 : skipFooter;
    }

    private boolean blanksAreRows() {
        return plan.fields().size() == 1;
    }

    private Lookahead lookahead(int depth, Consumer<Row> next) {
        return new Lookahead(records, depth, blanksAreRows(), next);
    }

    /** A dry run of the first block, which spares most files a second pass. */
    private void preview(Block block) {
        Tally dry = new Tally(plan.slots().size());
        RowChecker rows = new RowChecker(plan, beliefs, dry);
        Lookahead dryRun = lookahead(footerRows(), row -> {
            rows.check(row);
            dry.staged.truncate(0);
        });
        dryRun.walk(block, false);
        preview = sheet(dry);
        refreshBeliefs();
    }

    private void refreshBeliefs() {
        beliefs = knowledge.beliefs(sheet, preview);
        checker = new RowChecker(plan, beliefs, tally);
    }

    /** Bad rows above a break in the file's structure are reported before it. */
    private @Nullable Block next() throws IOException {
        try {
            return blocks.next();
        } catch (BadFile broken) {
            joinAllBut(0);
            lookahead.releaseAllBut(footerRows());
            file.failIfHopeless(tally);
            throw broken;
        }
    }

    private void dispatch(Block block) {
        if (block.chars() > OVERSIZE_CHARS || file.isPassingOver()) {
            joinAllBut(0);
            lookahead.walk(block, false);
        } else {
            List<Belief> current = beliefs;
            underWay.add(new Work(block, Workers.start(() -> check(block, current))));
            joinAllBut(Workers.BACKLOG - 1);
        }
    }

    private Optional<Checked> check(Block block, List<Belief> current) {
        Tally own = new Tally(current.size());
        own.staged.reserve(block.chars() + block.chars() / 4);
        RowChecker rows = new RowChecker(plan, current, own);
        LongStream.Builder hashes = LongStream.builder();
        Lookahead edges = lookahead(footerRows() + 1, row -> {
            if (own.bytes() <= MOST_WAITING_BYTES) {
                hashes.add(RowHash.of(row));
                rows.check(row);
            }
        });
        edges.walk(block, true);
        return own.bytes() <= MOST_WAITING_BYTES ? Optional.of(new Checked(edges, own, hashes)) : Optional.empty();
    }

    private void joinAllBut(int count) {
        while (underWay.size() > count) {
            Work work = underWay.remove();
            Workers.await(work.result()).ifPresentOrElse(this::join, () -> lookahead.walk(work.block(), false));
        }
    }

    private void join(Checked block) {
        lookahead.join(block.edges(), () -> {
            file.write(tally);
            file.write(block.tally());
            file.count(block.hashes().build());
            tally.add(block.tally());
        });
    }

    private void take(Row row) {
        if (file.count(records, row)) {
            checker.check(row);
            if (tally.bytes() > Limits.BLOCK_CHARS) {
                file.write(tally);
            }
        }
    }

    private void finish() {
        if (skipFooter == null && records.isGrid() && !file.isPassingOver()) {
            lookahead.held().forEach(last -> checkForTotals(last.row()));
        }
        lookahead.releaseAllBut(footerRows());
        file.write(tally);
        for (Lookahead.Held footer : lookahead.held()) {
            file.count(records, footer.row());
            notes.add("Skipped line " + footer.row().line() + " (skipFooter): "
                    + Shown.value(footer.row().sourceText()) + ".");
        }
        long skipped = lookahead.blanksLeft() + (blanksAreRows() ? 0 : lookahead.blanksPassed());
        if (skipped > 0) {
            notes.add("Skipped " + Shown.count(skipped, "empty row") + (blanksAreRows() ? " at the end." : "."));
        }
        if (blanksAreRows() && lookahead.blanksPassed() > 0) {
            notes.add("Read " + Shown.count(lookahead.blanksPassed(), "empty line")
                    + " as NULL, since the file has one column.");
        }
        if (records.isGrid()) {
            notes.addAll(tally.totals.notes(skipFooter == null));
        }
        file.failIfHopeless(tally);
        checkAgreement();
    }

    private void checkForTotals(Row last) {
        Spellings spellings = new Spellings(plan.rules());
        boolean holdsSum = IntStream.range(0, plan.slots().size()).anyMatch(i -> {
            Field field = plan.slots().get(i).field();
            int cell = field.position();
            return !field.added() && last.isFilled(cell) && spellings.isSum(last, cell, tally.evidence.get(i));
        });
        if (tally.totals.isTotals(last, plan.fields().get(0).position(), holdsSum)) {
            file.failIfHopeless(tally);
            throw BadFile.at(
                    records.name(),
                    last.line(),
                    Shown.value(last.sourceText())
                            + " looks like a totals row. Set skipFooter=1 to leave it out, or skipFooter=0 if it is data.");
        } else if (holdsSum && tally.rows > 2) {
            notes.add("Line " + last.line()
                    + " holds the sum of the rows above it. If it is a totals row, set skipFooter=1.");
        }
    }

    /** A guessed column whose values disagree stays text. A typed one has no such way out. */
    private void checkAgreement() {
        for (int i = 0; i < plan.slots().size(); i++) {
            String disagreement = tally.evidence.get(i).disagreement();
            if (disagreement != null && plan.slots().get(i).typing() != Slot.Typing.GUESSED) {
                throw new BadFile(records.name() + ", column "
                        + plan.slots().get(i).column().name() + ": " + disagreement);
            }
        }
    }
}
