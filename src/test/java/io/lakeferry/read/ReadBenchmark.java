package io.lakeferry.read;

import com.github.luben.zstd.ZstdOutputStream;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.lakeferry.settings.Options;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.output.CountingOutputStream;
import org.bouncycastle.openpgp.PGPException;

/**
 * Times reading, checking and zstd beside a one-thread FastCSV-to-gzip copy. The arguments are a file, which is
 * written if it is absent, its megabytes and its columns; add {@code only} to leave the copy out. The file's extension
 * names its format: csv, jsonl, json, xlsx, or gz, zst, bz2, xz, zip or pgp around CSV.
 */
public final class ReadBenchmark {
    private static final int ROUNDS = 3;
    private static final String PASSPHRASE = "only-for-timing";

    private ReadBenchmark() {}

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0]);
        if (!Files.exists(file)) {
            generate(file, Long.parseLong(args[1]) * 1_000_000, Integer.parseInt(args[2]));
        }
        for (int round = 0; round < ROUNDS; round++) {
            time("read, check, zstd", file, ReadBenchmark::read);
        }
        if (args.length < 4 && args[0].endsWith(".csv")) {
            time("FastCSV to gzip 1", file, (from, to) -> copy(from, to, Deflater.BEST_SPEED));
            time("FastCSV to gzip 6", file, (from, to) -> copy(from, to, Deflater.DEFAULT_COMPRESSION));
        }
    }

    private static void time(String label, Path file, IOBiConsumer<Path, OutputStream> work) throws IOException {
        CountingOutputStream out = new CountingOutputStream(OutputStream.nullOutputStream());
        long start = System.nanoTime();
        work.accept(file, out);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "%s: %.1f s, %.0f MB/s, %d MB out%n",
                label,
                seconds,
                (double) Files.size(file) / 1e6 / seconds,
                out.getByteCount() / 1_000_000);
    }

    private static void read(Path file, OutputStream out) throws IOException {
        BatchReader reader = new BatchReader(
                Options.bind(new ReadOptions(), Map.of("pgpPassphrase", PASSPHRASE)), Destination.of(null), Map.of());
        try (OutputStream zstd = new ZstdOutputStream(out, 1)) {
            RowSink sink = (bytes, length) -> Uncheck.run(() -> zstd.write(bytes, 0, length));
            do {
                reader.read(
                        Batch.input(file.toString(), () -> Uncheck.get(() -> Files.newInputStream(file))),
                        0,
                        null,
                        sink,
                        sink);
            } while (reader.finish() instanceof Verdict.ReadAgain);
        }
    }

    private static void copy(Path file, OutputStream out, int level) throws IOException {
        GZIPOutputStream gzip = new GZIPOutputStream(out, 64 * 1024) {
            {
                def.setLevel(level);
            }
        };
        try (CsvReader<CsvRecord> records = CsvReader.builder().ofCsvRecord(file);
                CsvWriter writer = CsvWriter.builder().build(gzip)) {
            records.forEach(record -> writer.writeRecord(record.getFields()));
        }
    }

    /** The size is that of the rows as CSV, so that every format holds the same table. */
    private static void generate(Path file, long bytes, int columns) throws IOException {
        String kind = FilenameUtils.getExtension(file.toString());
        try (Writer out = new BufferedWriter(
                new OutputStreamWriter(open(kind, Files.newOutputStream(file)), StandardCharsets.UTF_8))) {
            Random random = new Random(1);
            List<String> names =
                    IntStream.range(0, columns).mapToObj(i -> "c" + i).toList();
            out.write(
                    switch (kind) {
                        case "json" -> "[";
                        case "jsonl" -> "";
                        case "xlsx" ->
                            "<worksheet><sheetData>"
                                    + Book.row(names.stream().map(Book::text).toArray(String[]::new));
                        default -> String.join(",", names) + "\n";
                    });
            for (long written = 0, id = 0; written < bytes; id++) {
                long row = id;
                List<String> values = IntStream.range(0, columns)
                        .mapToObj(i -> value(i, row, random))
                        .toList();
                String line = String.join(",", values) + "\n";
                out.write(
                        switch (kind) {
                            case "json" -> (id == 0 ? "" : ",") + object(values);
                            case "jsonl" -> object(values);
                            case "xlsx" ->
                                Book.row(IntStream.range(0, columns)
                                        .mapToObj(i -> cell(i, values.get(i)))
                                        .toArray(String[]::new));
                            default -> line;
                        });
                written += line.length();
            }
            out.write(kind.equals("json") ? "]" : kind.equals("xlsx") ? "</sheetData></worksheet>" : "");
        }
    }

    private static OutputStream open(String kind, OutputStream file) throws IOException {
        if (!kind.equals("zip") && !kind.equals("xlsx")) {
            return kind.matches("csv|jsonl?")
                    ? file
                    : kind.equals("pgp") ? encrypting(file) : Packing.compressing(kind, file);
        }
        ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(file));
        Object[] parts = kind.equals("zip")
                ? new Object[] {"rows.csv", ""}
                : new Book().sheet("S").parts();
        for (int i = 0; i < parts.length; i += 2) {
            zip.putNextEntry(new ZipEntry(parts[i].toString()));
            // The last part takes the rows.
            zip.write(Packing.bytes(i + 2 < parts.length ? parts[i + 1] : ""));
        }
        return zip;
    }

    private static OutputStream encrypting(OutputStream file) throws IOException {
        try {
            return PgpTest.withPassphrase(file, PASSPHRASE, true);
        } catch (PGPException failed) {
            throw new IOException(failed);
        }
    }

    private static boolean isNumber(int column) {
        return column % 11 == 0 || (column % 11 >= 4 && column % 11 <= 6);
    }

    private static String object(List<String> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> "\"c" + i + "\":"
                        + (isNumber(i) || values.get(i).startsWith("\"") ? values.get(i) : '"' + values.get(i) + '"'))
                .collect(Collectors.joining(",", "{", "}\n"));
    }

    private static String cell(int column, String value) {
        return column % 11 == 2
                ? Book.styled(Book.DATE, LocalDate.parse(value).toEpochDay() + 25_569)
                : isNumber(column) ? Book.number(value) : Book.text(value);
    }

    private static String value(int column, long row, Random random) {
        return switch (column % 11) {
            case 0 -> Long.toString(row);
            case 1 -> "C" + random.nextInt(100_000);
            case 2 -> LocalDate.ofEpochDay(19_000 + random.nextInt(1500)).toString();
            case 3 ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        LocalDateTime.ofEpochSecond(1_700_000_000 + row * 3, 0, ZoneOffset.UTC));
            case 4, 5 -> BigDecimal.valueOf(random.nextInt(1_000_000), 2).toPlainString();
            case 6 -> Integer.toString(random.nextInt(100));
            case 7 -> Boolean.toString(random.nextBoolean());
            case 8 -> Samples.pick(random, List.of("open", "paid", "shipped", "returned", ""));
            case 9 -> Samples.pick(random, List.of("Oslo", "Zürich", "Lisbon", "New York", "Nairobi", "Osaka"));
            default ->
                random.nextInt(5) == 0
                        ? "\"Leave at door " + random.nextInt(500) + ", ring twice\""
                        : "Order note " + random.nextInt(10_000);
        };
    }
}
