package io.lakeferry.source.sharing.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.source.Delivery;
import io.lakeferry.source.Delivery.Constant;
import io.lakeferry.source.Delivery.Field;
import io.lakeferry.source.Delivery.Part;
import io.lakeferry.source.Delivery.Value;
import io.lakeferry.source.SourceTable.State;
import io.lakeferry.table.DuckDbWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A whole delivery, read as the embedded warehouse reads it. A row is its values as text, with bars between. */
record Received(State state, List<Part> parts) {
    static Received of(Delivery delivery) {
        try (delivery) {
            List<Part> parts = new ArrayList<>();
            for (Optional<Part> part = delivery.next(); part.isPresent(); part = delivery.next()) {
                parts.add(part.get());
            }
            return new Received(delivery.state(), parts);
        }
    }

    List<String> added() {
        return rows(false);
    }

    List<String> removed() {
        return rows(true);
    }

    /** Whether each part is a download as it came. */
    boolean isUntouched() {
        return parts.stream().noneMatch(part -> part.layout().startsWith("rewritten"));
    }

    /** The answer to a query of the added rows, which it knows as t. */
    List<String> query(String sql) {
        return Duck.rows(parts.stream()
                        .filter(part -> !part.removes())
                        .map(this::select)
                        .collect(Collectors.joining(" UNION ALL ", "WITH t AS (", ") "))
                + sql);
    }

    private List<String> rows(boolean removed) {
        List<String> rows = new ArrayList<>();
        for (Part part : parts) {
            if (part.removes() == removed) {
                List<String> own = Duck.rows("SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT"
                        + " coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM (" + select(part) + "))");
                assertThat((long) own.size()).isEqualTo(part.rows()).isPositive();
                rows.addAll(own);
            }
        }
        return rows.stream().sorted().toList();
    }

    private String select(Part part) {
        return IntStream.range(0, state.columns().size())
                .mapToObj(i -> "CAST(%s AS %s) AS %s"
                        .formatted(
                                sql(part.values().get(i)),
                                DuckDbWords.type(state.columns().get(i).type()),
                                DuckDbWords.identifier(state.columns().get(i).name())))
                .collect(Collectors.joining(
                        ", ",
                        "SELECT ",
                        " FROM read_parquet(" + DuckDbWords.path(part.file().toString()) + ") AS file"));
    }

    private static String sql(Value value) {
        if (value instanceof Field field) {
            return "file." + DuckDbWords.identifier(field.name());
        }
        String text = ((Constant) value).text();
        return text == null ? "NULL" : DuckDbWords.literal(text);
    }
}
