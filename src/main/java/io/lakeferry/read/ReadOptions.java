package io.lakeferry.read;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.value.Answer;
import io.lakeferry.read.value.TimePattern;
import io.lakeferry.read.value.ValueRules;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** How files are read. Without any, the reader finds the layout and types by itself or says which option it needs. */
@UriParams
public final class ReadOptions {
    /** Java's meaning of each of these is not the one that most people have in mind. */
    private static final Set<String> MISLEADING_ZONES = Set.of("ART", "AST", "BST", "IST", "NST", "SST");

    /** The formats that hold rows. */
    public enum Kind {
        CSV,
        JSON,
        JSONL,
        XLSX,
        PARQUET
    }

    @UriParam(
            description =
                    "What holds the rows, inside any compression, archive or encryption: csv, json, jsonl, xlsx or parquet. Unless set, the content decides, and then the name.")
    private @Nullable Kind format;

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
            multiValue = true,
            prefix = "addColumns.",
            description =
                    "A column that the file lacks, and its value in every row: a constant, as in addColumns.region=EU, or parts of namePattern, as in addColumns.business_date={date}.")
    private final Map<String, String> addColumns = new TreeMap<>();

    @UriParam(
            description =
                    "Names the parts of a file's name for addColumns, as in orders_{region}_{date:yyyyMMdd}.*. A file whose name does not fit fails.")
    private @Nullable String namePattern;

    @UriParam(
            defaultValue = "0",
            description =
                    "How many bad rows a file may have, as a count or a percentage such as 2%. They go to the rejects table, and the other rows load.")
    private String maxRejects = "0";

    @UriParam(
            description =
                    "The sheet of a workbook, by name or by number from 1. Unless set, only one visible sheet may have data.")
    private @Nullable String sheet;

    @UriParam(
            description =
                    "The key of the JSON array that holds the rows, such as data, or result.items for one further in.")
    private @Nullable String jsonRows;

    @UriParam(
            description =
                    "The files to read in a zip or tar archive, as a pattern for the name or path, such as *.csv. Unless set, all that are not hidden.")
    private @Nullable String entries;

    @UriParam(secret = true, description = "The secret key for PGP-encrypted files: a path, or the armored text.")
    private @Nullable String pgpKey;

    @UriParam(
            secret = true,
            description = "The passphrase of pgpKey, or of files that were encrypted with a passphrase alone.")
    private @Nullable String pgpPassphrase;

    public ReadOptions() {}

    /** Throws {@link UsageFailure} for an option that is wrong, or that contradicts another. */
    public void validate() {
        // Reading an option checks it.
        encoding();
        valueRules();
        naming();
        maxRejects();
        String marks = Objects.requireNonNullElse(delimiter(), "")
                + Objects.toString(quote(), "")
                + Objects.toString(escape(), "");
        if (StringUtils.containsAny(marks, '\r', '\n')) {
            throw new UsageFailure("delimiter, quote and escape cannot hold a line break.");
        }
        if (Stream.of(quote(), escape()).anyMatch(mark -> mark != null && StringUtils.countMatches(marks, mark) > 1)) {
            throw new UsageFailure("delimiter, quote and escape must use different characters.");
        }
        if (columns != null && header == null) {
            throw new UsageFailure(
                    "columns needs header too: header=false if the file has no header row, or header=true to replace its names.");
        }
        if (skipFooter != null && skipFooter > Limits.FOOTER_ROWS) {
            throw new UsageFailure("skipFooter can be at most " + Limits.FOOTER_ROWS + ".");
        }
    }

    public @Nullable Kind format() {
        return format;
    }

    public @Nullable String sheet() {
        return sheet;
    }

    public @Nullable String jsonRows() {
        return jsonRows;
    }

    public @Nullable String entries() {
        return entries;
    }

    public @Nullable String pgpKey() {
        return pgpKey;
    }

    public @Nullable String pgpPassphrase() {
        return pgpPassphrase;
    }

    public @Nullable String delimiter() {
        return delimiter == null
                ? null
                : parsed("delimiter", delimiter, text -> switch (text) {
                    case "" -> throw new IllegalArgumentException("give one or more characters, or tab");
                    case "tab", "\\t" -> "\t";
                    default -> text;
                });
    }

    public @Nullable Character quote() {
        return quote.isEmpty() || quote.equals("none") ? null : parsed("quote", quote, ReadOptions::character);
    }

    /** Null also for the quote itself, since doubled quotes are always understood. */
    public @Nullable Character escape() {
        return escape == null || escape.equals(quote) ? null : parsed("escape", escape, ReadOptions::character);
    }

    public @Nullable Boolean header() {
        return header;
    }

    public List<String> columns() {
        return list(columns);
    }

    public @Nullable Integer skipRows() {
        return skipRows;
    }

    public @Nullable Integer skipFooter() {
        return skipFooter;
    }

    public Charset encoding() {
        try {
            return Charset.forName(encoding.strip());
        } catch (IllegalArgumentException unknown) {
            throw new UsageFailure(
                    "encoding=" + encoding + " is not known: use a name such as UTF-8, windows-1252 or UTF-16LE.",
                    unknown);
        }
    }

    public ValueRules valueRules() {
        return new ValueRules(
                list(nullIf),
                trim,
                dateFormat == null ? null : parsed("dateFormat", dateFormat, TimePattern::new),
                timestampFormat == null ? null : parsed("timestampFormat", timestampFormat, TimePattern::new),
                decimalSeparator == null
                        ? Answer.NONE
                        : parsed("decimalSeparator", decimalSeparator, ReadOptions::decimalMark),
                parsed("timezone", timezone, ReadOptions::zone));
    }

    public Naming naming() {
        boolean allText = types != null && types.strip().equalsIgnoreCase("text");
        return new Naming(
                allText,
                types == null || allText ? Map.of() : parsed("types", types, Naming::parseTypes),
                rename == null ? Map.of() : parsed("rename", rename, Naming::parseRenames),
                list(exclude),
                new AddedColumns(
                        addColumns, namePattern == null ? null : parsed("namePattern", namePattern, NamePattern::new)));
    }

    RejectLimit maxRejects() {
        return parsed("maxRejects", maxRejects, RejectLimit::parse);
    }

    private static <T> T parsed(String option, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException wrong) {
            throw new UsageFailure(option + "=" + text + " is not valid: " + wrong.getMessage() + ".", wrong);
        }
    }

    private static List<String> list(@Nullable String text) {
        return text == null
                ? List.of()
                : Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    }

    private static Character character(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("give one character");
        }
        return text.charAt(0);
    }

    private static Answer decimalMark(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case ".", "point" -> Answer.POINT;
            case ",", "comma" -> Answer.COMMA;
            default -> throw new IllegalArgumentException("use point or comma");
        };
    }

    private static ZoneId zone(String text) {
        String advice = "use a zone such as UTC, Europe/London, Asia/Kolkata or +02:00";
        if (MISLEADING_ZONES.contains(text.strip())) {
            throw new IllegalArgumentException("several zones go by that name, so " + advice);
        }
        try {
            return ZoneId.of(text.strip(), ZoneId.SHORT_IDS).normalized();
        } catch (DateTimeException unknown) {
            throw new IllegalArgumentException(advice, unknown);
        }
    }
}
