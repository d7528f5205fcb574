package io.lakeferry.read;

import io.lakeferry.table.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Whether what a batch staged can be loaded. */
public sealed interface Verdict {
    /**
     * What was staged can be loaded.
     *
     * @param columns in staged order, each as the table must have it; none when no file had rows
     * @param remembered what values have proven so far, for the load's next batch
     * @param choices dateFormat and decimalSeparator, where values proved the same for all columns
     * @param blank the columns whose type is a guess from no value at all
     */
    record Ready(
            List<Column> columns,
            List<String> warnings,
            Map<String, String> remembered,
            Map<String, String> choices,
            Set<String> blank)
            implements Verdict {}

    /** A late value changed how earlier ones read: discard what was staged, and give the reader the files again. */
    record ReadAgain() implements Verdict {}
}
