package io.lakeferry.load;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.settings.Options;
import io.lakeferry.warehouse.Copy;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;

/** The options of {@code lakeferry:}. */
@UriParams
public final class LoadOptions {
    enum Mode {
        APPEND
    }

    enum OnResend {
        FAIL,
        APPEND,
        APPEND_NEW,
        SKIP
    }

    enum StageAs {
        CHECKED,
        ORIGINAL
    }

    enum FileFormat {
        CSV,
        JSON,
        AVRO,
        ORC,
        PARQUET,
        TEXT,
        BINARYFILE,
        XML
    }

    @UriParam(defaultValue = "append", description = "How rows reach the table: `append`.")
    Mode mode = Mode.APPEND;

    @UriParam(
            defaultValue = "fail",
            description =
                    "What to do with a loaded file that was rewritten, or with loaded rows under another name:"
                            + " `fail`; `append` all its rows; `append_new`, which leaves out the rows that came under another name; or `skip` it.")
    OnResend onResend = OnResend.FAIL;

    @UriParam(defaultValue = "true", description = "Whether a missing table is created.")
    boolean createTable = true;

    @UriParam(defaultValue = "false", description = "Whether a missing schema is created.")
    boolean createSchema;

    @UriParam(
            defaultValue = "checked",
            description = "`checked` reads and checks every row. `original` stages each file as it is, for the"
                    + " warehouse to read, without row checks or a row count.")
    StageAs stageAs = StageAs.CHECKED;

    @UriParam(defaultValue = "CSV", description = "With `stageAs=original`: COPY INTO's `FILEFORMAT`.")
    private FileFormat fileFormat = FileFormat.CSV;

    @UriParam(
            multiValue = true,
            prefix = "formatOptions.",
            description = "With `stageAs=original`: COPY INTO's `FORMAT_OPTIONS`, as in `formatOptions.header=true`.")
    private final Map<String, String> formatOptions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    @UriParam(
            multiValue = true,
            prefix = "copyOptions.",
            description = "With `stageAs=original`: COPY INTO's `COPY_OPTIONS`, as in `copyOptions.mergeSchema=true`.")
    private final Map<String, String> copyOptions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    @UriParam
    final ReadOptions reading = new ReadOptions();

    private String digest = "";

    public static LoadOptions of(Map<String, String> values) {
        LoadOptions options = Options.bind(new LoadOptions(), values);
        options.reading.validate();
        values.keySet().forEach(options::requireEffect);
        if (options.copyOptions.containsKey("force")
                || options.formatOptions.containsKey("ignoreMissingFiles")
                || options.formatOptions.containsKey("ignoreCorruptFiles")) {
            throw new UsageFailure("force, ignoreMissingFiles and ignoreCorruptFiles would double or lose rows, so"
                    + " they cannot be set. To load files again, use the reset command.");
        }
        options.digest = UUID.nameUUIDFromBytes(new TreeMap<>(values).toString().getBytes(StandardCharsets.UTF_8))
                .toString();
        return options;
    }

    /** An option that would be ignored is a mistake that would otherwise go unnoticed. */
    private void requireEffect(String key) {
        if (stageAs == StageAs.ORIGINAL
                && Options.find(Options.of(reading), key).isPresent()) {
            throw new UsageFailure(key + " has no effect with stageAs=original, where the warehouse reads the file."
                    + " Use formatOptions, as in formatOptions.header=true.");
        } else if (stageAs != StageAs.ORIGINAL && key.matches("fileFormat|(formatOptions|copyOptions)\\..*")) {
            throw new UsageFailure(key + " has an effect only with stageAs=original.");
        }
    }

    /** Whether the messages of a stock source may load together. In the replace modes each stands alone. */
    boolean sharesBatches() {
        return mode == Mode.APPEND;
    }

    /** Differs when the options do. */
    String digest() {
        return digest;
    }

    Copy.AsGiven asGiven(boolean tableHasColumns) {
        Map<String, String> format = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (fileFormat == FileFormat.CSV) {
            // Databricks' own defaults read every file by the first one's header, and keep doubled quotes doubled.
            format.putAll(Map.of("enforceSchema", "false", "escape", "\""));
        }
        if (fileFormat == FileFormat.CSV || fileFormat == FileFormat.JSON) {
            // The default turns a bad value into NULL.
            format.put("mode", "FAILFAST");
        }
        format.putAll(formatOptions);
        Map<String, String> copy = new TreeMap<>(copyOptions);
        if (!tableHasColumns) {
            copy.put("mergeSchema", "true");
        }
        return new Copy.AsGiven(fileFormat.name(), format, copy);
    }
}
