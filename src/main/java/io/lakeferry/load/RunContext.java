package io.lakeferry.load;

import io.lakeferry.ledger.HistoryCache;
import io.lakeferry.warehouse.Copy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the parts of one run share. */
record RunContext(LoadServices services, Load load, History history, Holds holds) {
    private static final Logger LOG = LoggerFactory.getLogger(RunContext.class);
    private static final int NOTES_SHOWN = 20;

    LoadOptions options() {
        return load.options();
    }

    /** Null while the table is absent. */
    @Nullable
    HistoryCache loaded(@Nullable String tableId) {
        return tableId == null ? null : services.ledger().history(tableId);
    }

    /** The stamp of each loaded address. */
    Map<String, String> stamps(@Nullable String tableId) {
        return tableId == null ? Map.of() : services.ledger().history(tableId).stamps();
    }

    /** These files are in the table. */
    void committed(List<StagedFile> files) {
        holds.release(files.stream().map(file -> file.source().address()).toList());
        if (!load.isByHand()) {
            files.forEach(
                    file -> LOG.info("{}: {}: {}", load.id(), file.source().name(), rows(file.entry())));
        }
        List<String> notes = files.stream()
                .flatMap(file ->
                        file.result().notes().stream().map(note -> file.source().name() + ": " + note))
                .toList();
        notes.stream().limit(NOTES_SHOWN).forEach(LOG::info);
        if (notes.size() > NOTES_SHOWN) {
            LOG.info("... and {} like these", Words.count(notes.size() - NOTES_SHOWN, "more note"));
        }
    }

    private static String rows(Manifest.File file) {
        return file.rows() == Copy.UNCOUNTED
                ? Words.bytes(file.size()) + ", rows not counted"
                : Words.count(file.rows(), "row") + (file.rejected() > 0 ? ", " + file.rejected() + " rejected" : "");
    }
}
