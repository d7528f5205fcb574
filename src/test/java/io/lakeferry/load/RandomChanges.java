package io.lakeferry.load;

import io.lakeferry.testing.Desk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spark statements that change a table at random. Its columns have few values, so rows are often equal. */
final class RandomChanges {
    static final String COLUMNS = "id INT, note STRING, price DECIMAL(9,2), seen TIMESTAMP, region STRING";

    /** The id of a row that no statement changes. */
    static final int STEADY = 1000;

    private enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        COMPACT,
        MERGE,
        RESTORE
    }

    private final Deque<Kind> deck = new ArrayDeque<>();
    private final Random random;
    private final String table;
    private boolean dealt;

    RandomChanges(Random random, String table) {
        this.random = random;
        this.table = table;
    }

    String firstRows() {
        return "INSERT INTO %s VALUES (%d, 'steady', 0, NULL, 'north'), %s".formatted(table, STEADY, rows(30));
    }

    /** The first four are an insert, an update, a delete and a compaction, in some order. */
    String next(List<String> rowsNow, long version) {
        if (deck.isEmpty()) {
            List<Kind> kinds = new ArrayList<>(List.of(Kind.values()).subList(0, dealt ? 6 : 4));
            Collections.shuffle(kinds, random);
            deck.addAll(kinds);
            dealt = true;
        }
        String id = pick(Stream.concat(
                        rowsNow.stream().map(row -> Desk.json(row).get("id").toString()), Stream.of("0"))
                .filter(value -> !value.equals(Integer.toString(STEADY)))
                .toArray(String[]::new));
        return switch (deck.pop()) {
            case INSERT -> "INSERT INTO %s VALUES %s".formatted(table, rows(1 + random.nextInt(8)));
            case UPDATE ->
                "UPDATE %s SET price = coalesce(price, 0) + 1, %s WHERE id <=> %s"
                        .formatted(table, pick("note = " + note(), "region = " + region(), "id = NULL"), id);
            case DELETE -> "DELETE FROM %s WHERE id <=> %s".formatted(table, id);
            case COMPACT -> "OPTIMIZE " + table;
            case MERGE -> """
                MERGE INTO %s t USING (VALUES (CAST(%s AS INT)), (%d)) s(id) ON t.id <=> s.id
                WHEN MATCHED AND t.note IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET note = %s
                WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)""".formatted(table, id, -1 - version, note());
            case RESTORE ->
                "RESTORE %s TO VERSION AS OF %d".formatted(table, Math.max(1, version - 1 - random.nextInt(2)));
        };
    }

    private String rows(int count) {
        return Stream.generate(() -> "(%s, %s, %s, %s, %s)"
                        .formatted(
                                pick("1", "2", "3", "4", "5", "6", "7", "NULL"),
                                note(),
                                pick("1.50", "NULL"),
                                pick("TIMESTAMP'1969-12-31 23:59:59.999999Z'", "NULL"),
                                region()))
                .limit(count)
                .flatMap(row -> Collections.nCopies(1 + random.nextInt(3), row).stream())
                .collect(Collectors.joining(", "));
    }

    private String note() {
        return pick("'a'", "'A '", "''", "NULL");
    }

    private String region() {
        return pick("'north'", "'a=b 50%'", "NULL");
    }

    private String pick(String... values) {
        return values[random.nextInt(values.length)];
    }
}
