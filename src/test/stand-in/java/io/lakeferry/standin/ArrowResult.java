package io.lakeferry.standin;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.util.ArrowUtils;
import scala.Function1;

/** A result as Arrow messages, which is how Databricks sends it on both protocols. */
record ArrowResult(byte[] schema, byte[] batch) {
    static ArrowResult of(Result result) throws IOException {
        Schema schema = schema(result);
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
            ArrowWriter writer = ArrowWriter.create(root);
            Function1<Object, Object> convert = CatalystTypeConverters.createToCatalystConverter(result.schema());
            for (Row row : result.rows()) {
                writer.write((InternalRow) convert.apply(row));
            }
            writer.finish();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
                MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), batch);
            }
            return new ArrowResult(schema.serializeAsMessage(), bytes.toByteArray());
        }
    }

    /** The driver takes each column's SQL type from the field's metadata. */
    private static Schema schema(Result result) {
        List<Field> fields = new ArrayList<>();
        for (StructField column : result.schema().fields()) {
            Field field = ArrowUtils.toArrowField(
                    column.name(), column.dataType(), true, result.zone(), false, column.metadata());
            Map<String, String> metadata =
                    Map.of("Spark:DataType:SqlName", column.dataType().sql());
            fields.add(new Field(
                    field.getName(), new FieldType(true, field.getType(), null, metadata), field.getChildren()));
        }
        return new Schema(fields);
    }
}
