package io.lakeferry.read;

import com.github.luben.zstd.ZstdOutputStream;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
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
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.output.CountingOutputStream;

/**
 * Times reading, checking and zstd beside a one-thread FastCSV-to-gzip copy. The arguments are a file, which is
 * written if it is absent, its megabytes and its columns; add {@code only} to leave the copy out.
 */
public final class ReadBenchmark {
    private static final int ROUNDS = 3;

    private ReadBenchmark() {}

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0]);
        if (!Files.exists(file)) {
            generate(file, Long.parseLong(args[1]) * 1_000_000, Integer.parseInt(args[2]));
        }
        for (int round = 0; round < ROUNDS; round++) {
            time("read, check, zstd", file, ReadBenchmark::read);
        }
        if (args.length < 4) {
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
        BatchReader reader = new BatchReader(new ReadOptions(), null, Map.of());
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

    private static void generate(Path file, long bytes, int columns) throws IOException {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n")));
            for (long written = 0, id = 0; written < bytes; id++) {
                long row = id;
                String line = IntStream.range(0, columns)
                        .mapToObj(i -> value(i, row, random))
                        .collect(Collectors.joining(",", "", "\n"));
                out.write(line);
                written += line.length();
            }
        }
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
