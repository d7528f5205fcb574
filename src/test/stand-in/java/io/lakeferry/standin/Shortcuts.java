package io.lakeferry.standin;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaTableUtils;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.VersionChecksum;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.files.TahoeBatchFileIndex;
import org.apache.spark.sql.delta.files.TahoeLogFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;
import scala.PartialFunction;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Delta replays a table's log in Spark jobs when it first reads each version, which takes half a second. The version's
 * checksum file has the same facts, so statements that only read take them from there.
 */
final class Shortcuts {
    private static final StructType DETAIL = StructType.fromDDL("""
            format STRING, id STRING, name STRING, description STRING, location STRING, createdAt TIMESTAMP,
            lastModified TIMESTAMP, partitionColumns ARRAY<STRING>, clusteringColumns ARRAY<STRING>, numFiles BIGINT,
            sizeInBytes BIGINT, properties MAP<STRING, STRING>, minReaderVersion INT, minWriterVersion INT,
            tableFeatures ARRAY<STRING>""");

    private Shortcuts() {}

    /** The same query, told which files its tables hold. */
    static Dataset<Row> query(Dataset<Row> query) {
        SparkSession session = (SparkSession) query.sparkSession();
        LogicalPlan plan = query.queryExecution()
                .analyzed()
                .transformUpWithSubqueries(PartialFunction.fromFunction(node -> withKnownFiles(session, node)));
        return org.apache.spark.sql.classic.Dataset.ofRows(session, plan);
    }

    /** DESCRIBE DETAIL. Empty for a version without a checksum file, which is left to Delta. */
    static Optional<Dataset<Row>> detail(DeltaTarget target) {
        Snapshot snapshot = target.snapshot();
        if (snapshot.checksumOpt().isEmpty()) {
            return Optional.empty();
        }
        VersionChecksum checksum = snapshot.checksumOpt().get();
        Metadata metadata = snapshot.metadata();
        List<String> features =
                CollectionConverters.asJava(snapshot.protocol().implicitlyAndExplicitlySupportedFeatures()).stream()
                        .map(feature -> feature.name())
                        .sorted()
                        .toList();
        Row row = RowFactory.create(
                "delta",
                metadata.id(),
                target.table().qualifiedName(),
                metadata.description(),
                snapshot.deltaLog().dataPath().toString(),
                Instant.ofEpochMilli((Long) metadata.createdTime().get()),
                Instant.ofEpochMilli(snapshot.timestamp()),
                metadata.partitionColumns(),
                // Unknown here: finding the clustering columns would replay the log. A path takes no shortcut.
                null,
                checksum.numFiles(),
                checksum.tableSizeBytes(),
                metadata.configuration(),
                snapshot.protocol().minReaderVersion(),
                snapshot.protocol().minWriterVersion(),
                features);
        return Optional.of(target.session().createDataFrame(List.of(row), DETAIL));
    }

    private static LogicalPlan withKnownFiles(SparkSession session, LogicalPlan node) {
        if (node instanceof LogicalRelation table
                && table.relation() instanceof HadoopFsRelation relation
                && relation.location() instanceof TahoeLogFileIndex index) {
            Snapshot snapshot = index.getSnapshot();
            if (snapshot.checksumOpt().isDefined()
                    && snapshot.checksumOpt().get().allFiles().isDefined()) {
                Seq<AddFile> files = snapshot.checksumOpt().get().allFiles().get();
                return DeltaTableUtils.replaceFileIndex(
                        node,
                        new TahoeBatchFileIndex(
                                session, "read", files, index.deltaLog(), index.path(), snapshot, false));
            }
        }
        return node;
    }
}
