package io.lakeferry.load;

import io.lakeferry.table.Column;
import io.lakeferry.warehouse.Copy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a shipment, and how to read them.
 *
 * @param columns the fields of a staged record after the first, which is the file's ordinal
 * @param asGiven set instead when the parts are the files themselves
 * @param parquetFields for Parquet parts, one for each file: the field that fills each column
 */
record Cargo(
        List<String> parts,
        List<String> rejectParts,
        List<Column> columns,
        Copy.@Nullable AsGiven asGiven,
        List<String> parquetFields) {
    static final Cargo NONE = new Cargo(List.of(), List.of(), List.of(), null);

    Cargo(List<String> parts, List<String> rejectParts, List<Column> columns, Copy.@Nullable AsGiven asGiven) {
        this(parts, rejectParts, columns, asGiven, List.of());
    }

    boolean isParquet() {
        return !parquetFields.isEmpty();
    }

    List<String> blobs() {
        return Stream.concat(ownParts().stream(), rejectParts.stream()).toList();
    }

    /** Blobs that are copied from where they lie are not Lakeferry's to delete. */
    List<String> ownParts() {
        return isInPlace() ? List.of() : parts;
    }

    boolean isInPlace() {
        return asGiven != null && asGiven.inPlace();
    }
}
