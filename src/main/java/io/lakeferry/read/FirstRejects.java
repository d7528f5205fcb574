package io.lakeferry.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes a file's rejected rows, and keeps a note on each of the first few. */
public final class FirstRejects implements RowSink {
    private static final int SHOWN = 3;

    private final List<String> notes = new ArrayList<>();

    @Override
    public void write(byte[] bytes, int length) {
        if (notes.size() < SHOWN) {
            StagedCsv.parse(Arrays.copyOf(bytes, length)).stream()
                    .limit(SHOWN - notes.size())
                    .forEach(reject -> notes.add("rejected line " + reject.get(1) + ": " + reject.get(2)));
        }
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }
}
