package io.lakeferry.standin;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** The rows that a statement gives, and the zone of the session that asked. */
record Result(StructType schema, List<Row> rows, String zone) {
    static Result of(Dataset<Row> data) {
        return new Result(
                data.schema(), data.collectAsList(), data.sparkSession().conf().get("spark.sql.session.timeZone"));
    }

    static Result inserted(long count) {
        return counts("num_affected_rows BIGINT, num_inserted_rows BIGINT", count, count);
    }

    static Result copied(long count) {
        return counts(
                "num_affected_rows BIGINT, num_inserted_rows BIGINT, num_skipped_corrupt_files BIGINT",
                count,
                count,
                0L);
    }

    /** The same result of an INSERT, COPY or MERGE, but claiming another number of rows. */
    Result withCount(long count) {
        Object[] values = new Object[schema.size()];
        for (int column = 0; column < values.length; column++) {
            boolean claimed = schema.fieldNames()[column].matches("num_(affected|inserted)_rows");
            values[column] = claimed ? count : rows.get(0).get(column);
        }
        return new Result(schema, List.of(RowFactory.create(values)), zone);
    }

    private static Result counts(String columns, Object... values) {
        return new Result(StructType.fromDDL(columns), List.of(RowFactory.create(values)), "UTC");
    }
}
