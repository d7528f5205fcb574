package io.lakeferry.standin;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** How COPY matches the source's columns to a table's. Delta's own append would let some types differ. */
record ColumnMatch(StructType table) {
    Dataset<Row> byName(Dataset<Row> rows, boolean mergeSchema) {
        for (StructField field : rows.schema().fields()) {
            Optional<StructField> column = column(field.name());
            if (column.isPresent()) {
                requireSameType(column.get(), field);
            } else if (!mergeSchema) {
                throw notInTable(field.name());
            }
        }
        return rows;
    }

    /** An empty list means every column of the table. Only this form casts. */
    Dataset<Row> byPosition(Dataset<Row> rows, List<String> names) {
        List<StructField> columns = names.isEmpty()
                ? List.of(table.fields())
                : names.stream()
                        .map(name -> column(name).orElseThrow(() -> notInTable(name)))
                        .toList();
        String[] fields = rows.columns();
        if (fields.length != columns.size()) {
            throw new SqlError(
                    "COPY_INTO_COLUMN_ARITY_MISMATCH",
                    "21S01",
                    "The table takes " + columns.size() + " columns, and the data has " + fields.length + ".");
        }
        Column[] casts = new Column[fields.length];
        Arrays.setAll(
                casts,
                index -> functions
                        .col("`" + fields[index] + "`")
                        .cast(columns.get(index).dataType())
                        .as(columns.get(index).name()));
        return rows.select(casts);
    }

    private Optional<StructField> column(String name) {
        return Arrays.stream(table.fields())
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private static void requireSameType(StructField column, StructField field) {
        if (!(field.dataType() instanceof NullType)
                && !DataType.equalsIgnoreCaseAndNullability(column.dataType(), field.dataType())) {
            throw new SqlError(
                    "DELTA_FAILED_TO_MERGE_FIELDS",
                    "22005",
                    "Failed to merge fields '" + column.name() + "' and '" + field.name() + "'.");
        }
    }

    private static SqlError notInTable(String name) {
        return new SqlError(
                "COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE",
                "42KDG",
                "A schema mismatch was detected while copying into the Delta table: it has no column '" + name + "'.");
    }
}
