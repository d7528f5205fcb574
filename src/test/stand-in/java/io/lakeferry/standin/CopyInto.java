package io.lakeferry.standin;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** COPY INTO, which open-source Delta lacks. */
final class CopyInto {
    private final Storage storage;
    private final Map<String, LoadHistory> historyByTableId = new ConcurrentHashMap<>();

    CopyInto(Storage storage) {
        this.storage = storage;
    }

    Result run(SparkSession session, CopyStatement copy, Fault fault) throws IOException, InterruptedException {
        DeltaTarget target = DeltaTarget.find(session, copy.table())
                .orElseThrow(() -> new SqlError(
                        "DELTA_MISSING_DELTA_TABLE_COPY_INTO",
                        "42P01",
                        "Table doesn't exist. Create an empty Delta table first using CREATE TABLE "
                                + String.join(".", copy.table()) + "."));
        LoadHistory history = historyByTableId.computeIfAbsent(target.id(), id -> new LoadHistory());
        Container container = storage.open(copy.source());
        try (BlobFileSystem.Mount mount = BlobFileSystem.mount(container, container.list())) {
            List<String> paths = new SourceFiles(copy, container, mount.blobs().keySet())
                    .select().stream().map(copy.source()::uri).toList();
            if (copy.previewRows().isPresent()) {
                Dataset<Row> rows = fit(read(session, copy, mount, paths), copy, target);
                target.write(rows, copy.copyOption("mergeSchema"));
                return Result.of(rows.limit(copy.previewRows().getAsInt()));
            }
            List<String> claimed = history.claim(paths, copy.copyOption("force"));
            try {
                if (claimed.isEmpty()) {
                    fault.at(Fault.Moment.BEFORE_COMMIT);
                    return Result.copied(0);
                }
                Dataset<Row> rows = fit(read(session, copy, mount, claimed), copy, target);
                DeltaTarget.Write write = target.write(rows, copy.copyOption("mergeSchema"));
                fault.at(Fault.Moment.BEFORE_COMMIT);
                long count = write.commit();
                history.record(claimed);
                return Result.copied(count);
            } finally {
                history.release(claimed);
            }
        }
    }

    private static Dataset<Row> read(
            SparkSession session, CopyStatement copy, BlobFileSystem.Mount mount, List<String> paths) {
        Dataset<Row> files = session.read()
                .format(copy.format())
                .option("ignoreMissingFiles", true)
                .options(copy.formatOptions())
                .option(BlobFileSystem.MOUNT, mount.id())
                .option("__globPaths__", false)
                .load(paths.toArray(String[]::new));
        return files.selectExpr(copy.source().select().toArray(String[]::new));
    }

    private static Dataset<Row> fit(Dataset<Row> rows, CopyStatement copy, DeltaTarget target) {
        ColumnMatch match = new ColumnMatch(target.schema());
        return copy.positions().isPresent()
                ? match.byPosition(rows, copy.positions().get())
                : match.byName(rows, copy.copyOption("mergeSchema"));
    }
}
