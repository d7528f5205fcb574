package io.lakeferry.source.sharing.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.read.format.Shown;
import io.lakeferry.read.parquet.Conversion;
import io.lakeferry.read.parquet.Engine;
import io.lakeferry.read.parquet.ParquetFile;
import io.lakeferry.read.parquet.SparkCalendar;
import io.lakeferry.source.Delivery.Constant;
import io.lakeferry.source.Delivery.Field;
import io.lakeferry.source.Delivery.Value;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.DuckDbWords;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A downloaded file, read as rows of its table. */
final class DataFile {
    private static final SparkCalendar AS_STORED = new SparkCalendar(false, false, null);

    /** Fields of these names would hide what DuckDB says about a row's origin. */
    private static final List<String> RESERVED = List.of("filename", "file_index", "file_row_number");

    private final ParquetFile file;
    private final DeltaSchema schema;
    private final ZoneId zone;
    private final PartitionValues partition;
    private final List<StoredField> stored;

    /** DuckDB's expression for each of the table's columns. */
    private final List<String> expressions;

    DataFile(ParquetFile file, FileAction action, DeltaSchema schema, ZoneId zone) {
        this.file = file;
        this.schema = schema;
        this.zone = zone;
        Long listed = action.numRecords();
        if (listed != null && listed != rows()) {
            throw damaged("it holds " + Shown.count(rows(), "row") + ", and the table lists " + listed);
        }
        partition = new PartitionValues(file.name(), action.partitionValues(), zone);
        stored = StoredField.columns(file);
        expressions = expressions(file.footer().calendar());
    }

    long rows() {
        return file.footer().rows();
    }

    Path path() {
        return file.path();
    }

    Path scratch(String purpose) {
        return file.scratch(purpose);
    }

    RuntimeException damaged(String reason) {
        return Engine.damaged(file.name(), reason);
    }

    /** The expression for what happened to each row of a change file. */
    String changeType() {
        return StoredField.named(stored, "_change_type")
                .filter(field -> field.element().type().equals(ColumnType.STRING))
                .orElseThrow(() -> damaged("it has no _change_type"))
                .sql();
    }

    /** Where the columns are in the file as it is. Empty unless both warehouses would read all of them right. */
    Optional<List<Value>> untouched() {
        if (!file.isReadableBySpark()
                || RESERVED.stream()
                        .anyMatch(name -> StoredField.named(stored, name).isPresent())) {
            return Optional.empty();
        }
        List<Value> values = new ArrayList<>();
        for (DeltaField column : schema.fields()) {
            Optional<? extends Value> value = untouched(column);
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.add(value.get());
        }
        return hasJulianValues() ? Optional.empty() : Optional.of(values);
    }

    private Optional<? extends Value> untouched(DeltaField column) {
        if (schema.partitions().contains(column)) {
            Optional<String> text = partition.of(column);
            return text.isPresent() && column.type().equals(ColumnType.BINARY)
                    ? Optional.empty()
                    : Optional.of(new Constant(text.orElse(null)));
        }
        Optional<StoredField> field = StoredField.find(stored, column);
        return field.isEmpty()
                ? Optional.of(new Constant(null))
                : field.filter(found -> FieldValues.isByCast(column, found))
                        .map(found -> new Field(found.node().name()));
    }

    /** Reads only the columns that could have them. */
    private boolean hasJulianValues() {
        if (!file.footer().calendar().hasJulian()) {
            return false;
        }
        List<String> plain = expressions(AS_STORED);
        String moved = IntStream.range(0, plain.size())
                .filter(i -> !plain.get(i).equals(expressions.get(i)))
                .mapToObj(i -> plain.get(i) + " IS DISTINCT FROM " + expressions.get(i))
                .collect(Collectors.joining(" OR "));
        return !moved.isEmpty()
                && !file.engine()
                        .query(file.name(), "SELECT 1 FROM " + file.from() + " WHERE " + moved + " LIMIT 1", row -> 1)
                        .isEmpty();
    }

    /** Equal for untouched files that one statement can read. */
    String layout(List<Value> values) {
        return DeltaSchema.digest(Stream.concat(
                file.footer().columns().stream().map(Object::toString),
                values.stream().map(value -> value instanceof Field field ? field.name() : "")));
    }

    /** Writes the rows that meet the condition, with the table's types and these names. Gives their number. */
    long write(String condition, List<String> names, Path to) {
        String select = IntStream.range(0, names.size())
                .mapToObj(i -> expressions.get(i) + " AS " + DuckDbWords.identifier(names.get(i)))
                .collect(Collectors.joining(", "));
        // The condition stands apart, where the new names cannot be mistaken for the file's.
        String query = "SELECT " + select + " FROM (SELECT * FROM " + file.from() + " WHERE " + condition + ")";
        return file.engine().writeParquet(file.name(), query, names.size(), to);
    }

    private List<String> expressions(SparkCalendar calendar) {
        FieldValues values = new FieldValues(file.name(), calendar, zone);
        return schema.fields().stream()
                .map(column -> schema.partitions().contains(column) ? constant(column) : values.sql(column, stored))
                .toList();
    }

    /** In hexadecimal, since a statement cannot hold every character. */
    private String constant(DeltaField column) {
        String value = partition
                .of(column)
                .map(text -> "from_hex('" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "')")
                .map(bytes -> column.type().equals(ColumnType.BINARY) ? bytes : "decode(" + bytes + ")")
                .orElse("NULL");
        return Conversion.cast(value, column.type());
    }
}
