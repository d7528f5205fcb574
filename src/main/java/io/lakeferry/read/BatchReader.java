package io.lakeferry.read;

import io.lakeferry.failure.Failure;
import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Format;
import io.lakeferry.read.format.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of one batch, one after another, into checked rows of the staged dialect. Each record starts with its
 * file's ordinal, and goes on with the columns that {@link #finish} names. Not safe for several threads.
 */
public final class BatchReader {
    /** No batch needs nearly as many, unless its files change between passes. */
    private static final int MOST_PASSES = 12;

    private final Format format;
    private final Naming naming;
    private final Destination destination;
    private final FileRead.Context context;

    /** Most files of a batch have the header of the one before. */
    private @Nullable Binding lastBinding;

    private int passes;

    /**
     * Starts a batch.
     *
     * @param remembered what the load's last {@link Verdict.Ready} gave
     */
    public BatchReader(ReadOptions options, Destination destination, Map<String, String> remembered) {
        this(options, destination, remembered, new AnyFormat(options, Limits.BLOCK_CHARS));
    }

    public BatchReader(ReadOptions options, Destination destination, Map<String, String> remembered, Format format) {
        this(options, options.naming(), options.skipFooter(), destination, remembered, format);
    }

    /** For a part of a file's columns, to which not all options apply. */
    public BatchReader(
            ReadOptions options,
            Naming naming,
            @Nullable Integer skipFooter,
            Destination destination,
            Map<String, String> remembered,
            Format format) {
        options.validate();
        this.format = format;
        this.naming = naming;
        this.destination = destination;
        context = new FileRead.Context(
                new Knowledge(remembered),
                destination,
                naming.added(),
                this::bind,
                options.valueRules(),
                options.maxRejects(),
                skipFooter);
    }

    /**
     * Reads one file. After a {@link BadFile}, what the sinks got for it must be thrown away.
     *
     * @param alreadyLoaded the digest of an earlier load of the file's first records, which are passed over
     * @param rejects takes the bad rows that maxRejects allows, as ordinal, line, reason and record
     * @return empty, with nothing written, for a file with another set of columns than the first that had rows
     */
    public Optional<FileResult> read(
            Input input, int ordinal, @Nullable RowsDigest alreadyLoaded, RowSink rows, RowSink rejects) {
        context.knowledge().refusal(input.name()).ifPresent(reason -> {
            throw new BadFile(reason);
        });
        FileRead file = new FileRead(context, input.name(), ordinal, alreadyLoaded, rows, rejects);
        try (InputStream in = input.open()) {
            format.read(input.name(), in, file);
        } catch (IOException broken) {
            throw BadFile.unreadable(input.name(), broken);
        }
        return file.finish();
    }

    /** Ends a pass over the files. */
    public Verdict finish() {
        Verdict verdict = context.knowledge().finish();
        if (verdict instanceof Verdict.ReadAgain && ++passes == MOST_PASSES) {
            throw new Failure(
                    "The files read differently in each of " + MOST_PASSES
                            + " passes. Load them once they have stopped changing, or settle their values with types, dateFormat and decimalSeparator.");
        }
        return verdict;
    }

    private Binding bind(List<Field> fields) {
        if (lastBinding == null || !lastBinding.fields().equals(fields)) {
            lastBinding = Binding.of(fields, naming, destination);
        }
        return lastBinding;
    }
}
