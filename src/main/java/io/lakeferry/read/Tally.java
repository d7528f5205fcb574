package io.lakeferry.read;

import io.lakeferry.read.value.Evidence;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** What a run of rows gave, and the bytes that have not gone to the sinks yet. */
final class Tally {
    /** How many bad rows are described. */
    static final int DESCRIBED = 20;

    final StagedCsv staged = new StagedCsv();
    final StagedCsv rejects = new StagedCsv();
    final List<Evidence> evidence;
    final Totals totals = new Totals();
    final List<String> badRows = new ArrayList<>();

    /** Cells that were filled although no known field has their position. */
    final BitSet lateCells = new BitSet();

    long rows;
    long rejected;

    Tally(int columns) {
        evidence = Stream.generate(Evidence::new).limit(columns).toList();
    }

    void add(Tally later) {
        for (int i = 0; i < evidence.size(); i++) {
            evidence.get(i).addRows(later.evidence.get(i));
        }
        totals.add(later.totals);
        badRows.addAll(later.badRows.subList(0, Math.min(later.badRows.size(), DESCRIBED - badRows.size())));
        lateCells.or(later.lateCells);
        rows += later.rows;
        rejected += later.rejected;
    }

    /** How much waits to be written. */
    int bytes() {
        return staged.length() + rejects.length();
    }
}
