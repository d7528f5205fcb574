package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement's worth of staged parts, and how they fill a table.
 *
 * @param fills with {@link AsGiven} files these come on top of the files' own columns
 * @param rows how many the parts hold, or {@link #UNCOUNTED}
 */
public record Copy(TableName table, String batchId, List<String> parts, Format format, List<Fill> fills, long rows) {
    /** Databricks' limit on FILES. */
    public static final int MAX_PARTS = 1000;

    /** The row count of files that were staged without being read. */
    public static final long UNCOUNTED = -1;

    public sealed interface Format {}

    /** Lakeferry's own CSV dialect, with this many fields in each record. */
    public record Staged(int fields) implements Format {}

    /** Parquet files of one schema, whose fields go into their columns' types without loss. None is called _metadata. */
    public record Parquet() implements Format {}

    /**
     * Files as they came, under Databricks' own options.
     *
     * @param inPlace whether the parts are others' blobs, named from the root of the stage's container
     */
    public record AsGiven(
            String fileFormat, Map<String, String> formatOptions, Map<String, String> copyOptions, boolean inPlace)
            implements Format {
        public AsGiven(String fileFormat, Map<String, String> formatOptions, Map<String, String> copyOptions) {
            this(fileFormat, formatOptions, copyOptions, false);
        }
    }

    public record Fill(Column column, Value value) {}

    public sealed interface Value {}

    /** A field of the staged record, counted from 0. */
    public record Field(int index) implements Value {}

    /** A field of a Parquet part. */
    public record Named(String field) implements Value {}

    public record Constant(@Nullable String text) implements Value {}

    public record Now() implements Value {}

    /** The text that the record's first field points at, counted from 1. It keeps long paths out of every row. */
    public record ByOrdinal(List<String> texts) implements Value {}

    /** The text at the position of the part that the row came from. */
    public record ByPart(List<? extends @Nullable String> texts) implements Value {}

    boolean fillsBatchId() {
        return fills.stream().anyMatch(fill -> fill.column().equals(Lineage.BATCH_ID.column()));
    }
}
