package io.lakeferry.read;

import io.lakeferry.read.parquet.ParquetReader;
import io.lakeferry.table.Column;
import io.lakeferry.table.DuckDbWords;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Drives a Parquet reader as a load does, with the options and destination of a {@link Batch}. */
final class ParquetBatch {
    final List<String> failures = new ArrayList<>();
    final List<String> deferred = new ArrayList<>();
    final List<String> rows = new ArrayList<>();
    final List<FileResult> results = new ArrayList<>();
    Verdict.Ready ready;
    ParquetReader.Layout layout;

    private final Path folder;
    private final Destination destination;

    private ParquetBatch(Path folder, Destination destination) {
        this.folder = folder;
        this.destination = destination;
    }

    /** Each query gives a file. They are named a.parquet, b.parquet and so on. */
    static ParquetBatch read(Path folder, Batch setUp, String... queries) {
        ParquetBatch batch = new ParquetBatch(folder, setUp.destination());
        ParquetReader reader = new ParquetReader(setUp.options(), setUp.destination(), Map.of());
        List<Integer> left = IntStream.range(0, queries.length).boxed().toList();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duck = connection.createStatement()) {
            duck.execute("SET TimeZone = 'UTC'");
            while (batch.ready == null && !left.isEmpty()) {
                try (reader) {
                    left = batch.pass(reader, duck, queries, left);
                }
            }
        } catch (SQLException | IOException failed) {
            throw new IllegalStateException(failed);
        }
        return batch;
    }

    private List<Integer> pass(ParquetReader reader, Statement duck, String[] queries, List<Integer> ordinals)
            throws SQLException, IOException {
        results.clear();
        List<Integer> kept = new ArrayList<>();
        for (int ordinal : ordinals) {
            String name = (char) ('a' + ordinal) + ".parquet";
            duck.execute(
                    "COPY (" + queries[ordinal] + ") TO " + path(ordinal) + " (FORMAT parquet, ROW_GROUP_SIZE 2048)");
            try {
                Optional<FileResult> result = reader.read(name, copy(ordinal), ordinal, new NoRejects());
                result.ifPresentOrElse(results::add, () -> deferred.add(name));
                if (result.isPresent() && result.get().rows() > 0) {
                    reader.keep();
                    kept.add(ordinal);
                }
            } catch (BadFile bad) {
                failures.add(bad.getMessage());
            }
        }
        if (!kept.isEmpty() && reader.verdict() instanceof Verdict.Ready verdict) {
            ready = verdict;
            layout = reader.layout();
            for (int ordinal : kept) {
                readPart(duck, ordinal);
            }
        }
        return kept;
    }

    private void readPart(Statement duck, int ordinal) throws SQLException {
        String row = Column.ROW.name();
        String values = IntStream.range(0, layout.fields().size())
                .mapToObj(i -> "coalesce(CAST(CAST("
                        + DuckDbWords.identifier(layout.fields().get(i)) + " AS "
                        + DuckDbWords.type(ready.columns().get(i).type()) + ") AS VARCHAR), 'null')")
                .collect(Collectors.joining(", ", "concat_ws('|', ", destination.numbered() ? ", " + row + ")" : ")"));
        try (ResultSet found = duck.executeQuery("SELECT " + values + " FROM read_parquet(" + path(ordinal)
                + ") ORDER BY " + (destination.numbered() ? row : "1"))) {
            while (found.next()) {
                rows.add(found.getString(1));
            }
        }
    }

    private Path copy(int ordinal) {
        return folder.resolve(ordinal + ".scratch");
    }

    private String path(int ordinal) {
        return DuckDbWords.literal(copy(ordinal).toString());
    }

    /** As {@link Batch#loaded}. */
    String loaded() {
        String columns = ready.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", "));
        return Stream.concat(Stream.of(columns), rows.stream()).collect(Collectors.joining(" / "));
    }

    private static final class NoRejects implements ParquetReader.Rejects {
        @Override
        public void write(byte[] bytes, int length) {}

        @Override
        public void clear() {}
    }
}
