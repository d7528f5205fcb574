package io.lakeferry.read;

import io.lakeferry.failure.UsageFailure;
import java.util.Set;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** How files are read. Without any, the reader finds the layout and types by itself or says which option it needs. */
@UriParams
@SuppressWarnings({"UnusedVariable", "FieldCanBeFinal"})
public final class ReadOptions {
    /** Java's meaning of each of these is not the one that most people have in mind. */
    private static final Set<String> MISLEADING_ZONES = Set.of("ART", "AST", "BST", "IST", "NST", "SST");

    @UriParam(
            description =
                    "What separates fields: one or more characters, or tab. Unless set, a comma, semicolon, tab or pipe is found by itself.")
    private @Nullable String delimiter;

    @UriParam(defaultValue = "\"", description = "The character that encloses a field, or none.")
    private String quote = "\"";

    @UriParam(
            description =
                    "A character, such as a backslash, that makes a following quote, delimiter or itself plain text. Doubled quotes need none.")
    private @Nullable String escape;

    @UriParam(
            description =
                    "Whether the first row names the columns. Unless set it does, and a first row that looks like data is refused.")
    private @Nullable Boolean header;

    @UriParam(
            description =
                    "Names for the file's columns, in order and separated by commas. Set header too: true replaces the file's own names, false says that it has none.")
    private @Nullable String columns;

    @UriParam(
            description =
                    "How many lines stand above the header. Unless set, title rows with one filled cell are skipped.")
    private @Nullable Integer skipRows;

    @UriParam(
            description =
                    "How many rows at the end are not data, empty ones not counted. Unless set, a last row that looks like totals is refused; 0 loads it.")
    private @Nullable Integer skipFooter;

    @UriParam(
            defaultValue = "UTF-8",
            description = "The character set of text without a byte-order mark, such as windows-1252.")
    private String encoding = "UTF-8";

    @UriParam(description = "Values that mean NULL, separated by commas, such as NA,NULL.")
    private @Nullable String nullIf;

    @UriParam(defaultValue = "false", description = "Removes the spaces around text values.")
    private boolean trim;

    @UriParam(description = "The pattern of dates, such as dd/MM/yyyy, in Java's DateTimeFormatter letters.")
    private @Nullable String dateFormat;

    @UriParam(
            description =
                    "The pattern of timestamps, such as dd/MM/yyyy HH:mm:ss, in Java's DateTimeFormatter letters.")
    private @Nullable String timestampFormat;

    @UriParam(
            description =
                    "The decimal mark: point or comma, as a word or as the character. Unless set, values must prove it.")
    private @Nullable String decimalSeparator;

    @UriParam(
            defaultValue = "UTC",
            description = "The zone of times without an offset, such as Europe/Oslo, PST or +02:00.")
    private String timezone = "UTC";

    @UriParam(
            description =
                    "Either text, which turns guessing off, or types for some columns, such as zip:string,amount:decimal(9,2). An existing table's types still rule.")
    private @Nullable String types;

    @UriParam(description = "Other names for some of the file's columns, such as Cust No:customer_id,Amt:amount.")
    private @Nullable String rename;

    @UriParam(description = "The file's columns to leave out, separated by commas.")
    private @Nullable String exclude;

    @UriParam(
            defaultValue = "0",
            description =
                    "How many bad rows a file may have, as a count or a percentage such as 2%. They go to the rejects table, and the other rows load.")
    private String maxRejects = "0";

    public ReadOptions() {}

    /** Throws {@link UsageFailure} for an option that is wrong, or that contradicts another. */
    public void validate() {
        if (columns != null && header == null) {
            throw new UsageFailure("columns needs header too.");
        }
    }
}
