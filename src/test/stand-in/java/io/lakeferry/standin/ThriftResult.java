package io.lakeferry.standin;

import com.databricks.jdbc.model.client.thrift.generated.TColumnDesc;
import com.databricks.jdbc.model.client.thrift.generated.TFetchResultsResp;
import com.databricks.jdbc.model.client.thrift.generated.TGetResultSetMetadataResp;
import com.databricks.jdbc.model.client.thrift.generated.TPrimitiveTypeEntry;
import com.databricks.jdbc.model.client.thrift.generated.TRowSet;
import com.databricks.jdbc.model.client.thrift.generated.TSparkArrowBatch;
import com.databricks.jdbc.model.client.thrift.generated.TSparkRowSetType;
import com.databricks.jdbc.model.client.thrift.generated.TStatus;
import com.databricks.jdbc.model.client.thrift.generated.TStatusCode;
import com.databricks.jdbc.model.client.thrift.generated.TTableSchema;
import com.databricks.jdbc.model.client.thrift.generated.TTypeDesc;
import com.databricks.jdbc.model.client.thrift.generated.TTypeEntry;
import com.databricks.jdbc.model.client.thrift.generated.TTypeId;
import com.databricks.jdbc.model.client.thrift.generated.TTypeQualifierValue;
import com.databricks.jdbc.model.client.thrift.generated.TTypeQualifiers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;

/** A result as one Thrift page. */
final class ThriftResult {
    private ThriftResult() {}

    static TFetchResultsResp of(Result result) throws IOException {
        List<TColumnDesc> columns = new ArrayList<>();
        for (StructField field : result.schema().fields()) {
            TTypeDesc type = new TTypeDesc(List.of(TTypeEntry.primitiveEntry(type(field.dataType()))));
            columns.add(new TColumnDesc(field.name(), type, columns.size() + 1));
        }
        ArrowResult arrow = ArrowResult.of(result);
        TStatus success = new TStatus(TStatusCode.SUCCESS_STATUS);
        TSparkArrowBatch batch = new TSparkArrowBatch()
                .setBatch(arrow.batch())
                .setRowCount(result.rows().size());
        return new TFetchResultsResp(success)
                .setHasMoreRows(false)
                .setResults(new TRowSet(0, List.of()).setArrowBatches(List.of(batch)))
                .setResultSetMetadata(new TGetResultSetMetadataResp(success)
                        .setSchema(new TTableSchema(columns))
                        .setResultFormat(TSparkRowSetType.ARROW_BASED_SET)
                        .setLz4Compressed(false)
                        .setArrowSchema(arrow.schema()));
    }

    private static TPrimitiveTypeEntry type(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new TPrimitiveTypeEntry(TTypeId.DECIMAL_TYPE)
                    .setTypeQualifiers(new TTypeQualifiers(Map.of(
                            "precision", TTypeQualifierValue.i32Value(decimal.precision()),
                            "scale", TTypeQualifierValue.i32Value(decimal.scale()))));
        }
        String name = type.sql().replaceAll("[<( ].*", "").toUpperCase(Locale.ROOT);
        return new TPrimitiveTypeEntry(
                switch (name) {
                    case "TIMESTAMP_NTZ" -> TTypeId.TIMESTAMP_TYPE;
                    case "VOID" -> TTypeId.NULL_TYPE;
                    case "INTERVAL", "VARIANT" -> TTypeId.STRING_TYPE;
                    default -> TTypeId.valueOf(name + "_TYPE");
                });
    }
}
