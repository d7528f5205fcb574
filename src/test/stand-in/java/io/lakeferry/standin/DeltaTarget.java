package io.lakeferry.standin;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.DeltaOptions;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.commands.WriteIntoDelta;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map$;
import scala.collection.immutable.Seq;
import scala.collection.immutable.Set$;
import scala.jdk.javaapi.CollectionConverters;

/** A Delta table at one version, reached below SQL so that writing and committing are separate steps. */
record DeltaTarget(SparkSession session, CatalogTable table, Snapshot snapshot) {
    /** Data files that no reader sees before the commit. */
    record Write(OptimisticTransaction transaction, Seq<Action> actions) {
        /** Gives the number of rows. */
        long commit() {
            long rows = transaction.getMetric("numOutputRows").get().value();
            transaction.commit(actions, new CopyOperation());
            return rows;
        }
    }

    static Optional<DeltaTarget> find(SparkSession session, List<String> name) {
        int parts = name.size();
        if (parts > 2 && !name.get(parts - 3).equalsIgnoreCase(Engine.CATALOG)) {
            throw SqlError.noSuchCatalog(name.get(parts - 3));
        }
        SessionCatalog catalog = session.sessionState().catalog();
        String schema = parts > 1 ? name.get(parts - 2) : catalog.getCurrentDatabase();
        TableIdentifier identifier = new TableIdentifier(name.get(parts - 1), Option.apply(schema));
        if (!catalog.databaseExists(schema) || !catalog.tableExists(identifier)) {
            return Optional.empty();
        }
        CatalogTable table = catalog.externalCatalog()
                .getTable(schema.toLowerCase(Locale.ROOT), identifier.table().toLowerCase(Locale.ROOT));
        Snapshot snapshot = DeltaLog.forTable(session, table).update(false, Option.empty(), Option.apply(table));
        return Optional.of(new DeltaTarget(session, table, snapshot));
    }

    String id() {
        return snapshot.metadata().id();
    }

    StructType schema() {
        return snapshot.metadata().schema();
    }

    /** Delta fills in defaults and checks the constraints. */
    Write write(Dataset<Row> rows, boolean mergeSchema) {
        DeltaLog log = snapshot.deltaLog();
        OptimisticTransaction transaction = log.startTransaction(Option.apply(table), Option.apply(snapshot));
        DeltaOptions options = new DeltaOptions(
                Map$.MODULE$.from(CollectionConverters.asScala(Map.of("mergeSchema", String.valueOf(mergeSchema)))),
                session.sessionState().conf());
        WriteIntoDelta append = new WriteIntoDelta(
                log,
                SaveMode.Append,
                options,
                snapshot.metadata().partitionColumns(),
                snapshot.metadata().configuration(),
                rows,
                Option.apply(table),
                Option.empty(),
                false);
        return new Write(transaction, append.write(transaction, session, Option.empty(), false));
    }

    long rowsWrittenBy(long version) throws IOException {
        Path commit = Path.of(snapshot.deltaLog().logPath().toUri()).resolve("%020d.json".formatted(version));
        return Call.JSON
                .readTree(commit.toFile())
                .at("/commitInfo/operationMetrics/numOutputRows")
                .asLong();
    }

    /** How the commit shows in DESCRIBE HISTORY. */
    private static final class CopyOperation extends DeltaOperations.Operation {
        CopyOperation() {
            super("COPY INTO");
        }

        @Override
        public scala.collection.immutable.Map<String, Object> parameters() {
            return Map$.MODULE$.empty();
        }

        @Override
        public scala.collection.immutable.Set<String> operationMetrics() {
            return Set$.MODULE$.from(
                    CollectionConverters.asScala(Set.of("numFiles", "numOutputRows", "numOutputBytes")));
        }

        @Override
        public boolean changesData() {
            return true;
        }

        @Override
        public boolean checkAddFileWithDeletionVectorStatsAreNotTightBounds() {
            return true;
        }

        @Override
        public Option<Object> isInPlaceFileMetadataUpdate() {
            return Option.apply(false);
        }

        @Override
        public boolean canChangePartitionColumns() {
            return false;
        }
    }
}
