package io.lakeferry.warehouse;

import static io.lakeferry.warehouse.Statements.eachRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.lakeferry.load.LoadServices;
import io.lakeferry.read.StagedCsv;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Site;
import io.lakeferry.warehouse.Warehouse.Evidence;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.Installation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the guarantees need of a warehouse, through the real routes. It leaves no table or blob behind. */
abstract class WarehouseContract {
    private static final Column ID = new Column("id", ColumnType.BIGINT);
    private static final Column TEXT = new Column("v", ColumnType.STRING);

    private final List<String> uploaded = new ArrayList<>();
    private final Map<String, Integer> rowsIn = new HashMap<>();
    private Desk desk;
    private Installation installation;
    private Engine engine;
    private LoadServices services;
    private Warehouse warehouse;
    private TableName table;

    abstract Site site(Path directory);

    @BeforeEach
    void start(@TempDir Path directory) {
        desk = new Desk(directory, site(directory));
        installation = desk.installation();
        engine = new Engine(installation, Engine.Start.NO_LOADS, List.of());
        services = engine.loader().services();
        warehouse = services.warehouse();
        table = warehouse.resolve(
                services.warehouseSettings().workTable(TableName.parse("any"), "lakeferry_contract_" + desk.table()));
    }

    @AfterEach
    void cleanUp() {
        try {
            services.stageRoutes().delete(uploaded);
            execute("DROP TABLE IF EXISTS $t");
        } finally {
            engine.close();
            installation.close();
        }
    }

    @Test
    void describesAnotherOwnersTableWithItsTypesAndRequiredColumns() {
        assertThat(warehouse.describe(table)).isEmpty();
        execute("CREATE TABLE $t (Id BIGINT NOT NULL, amount DECIMAL(9,2), day DATE, ok BOOLEAN, small SMALLINT)");

        assertThat(warehouse.describe(table).orElseThrow().columns())
                .containsExactly(
                        new Column("Id", ColumnType.BIGINT, false),
                        new Column("amount", ColumnType.decimal(9, 2)),
                        new Column("day", ColumnType.DATE),
                        new Column("ok", ColumnType.BOOLEAN),
                        new Column("small", ColumnType.of(ColumnType.Kind.SMALLINT)));
    }

    @Test
    void describesEveryFieldOfALongStruct() {
        List<Column> fields = IntStream.range(0, 30)
                .mapToObj(number -> new Column("f" + number, ColumnType.INT))
                .toList();
        ColumnType struct = ColumnType.nested(ColumnType.Shape.STRUCT, fields);
        ColumnType array = ColumnType.nested(ColumnType.Shape.ARRAY, List.of(new Column("", struct)));
        List<Column> columns = List.of(new Column("one", struct), new Column("many", array));
        warehouse.createTable(table, columns, null);

        assertThat(warehouse.describe(table).orElseThrow().columns()).isEqualTo(columns);
    }

    @Test
    void givesAColumnThatACopyLeavesOutItsDefault() {
        execute("CREATE TABLE $t (id BIGINT, v STRING DEFAULT 'unset', w STRING)"
                + (warehouse instanceof DuckDb
                        ? ""
                        : " TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')"));

        copy(staged(List.of(ID), part(row("1"))));

        assertThat(texts("SELECT v FROM $t WHERE id = 1 AND w IS NULL")).containsExactly("unset");
    }

    @Test
    void appliesNettedChangesOnceHoweverOftenAndTellsAlmostEqualRowsApart() {
        ColumnType tags = ColumnType.parse("MAP<STRING, STRING>");
        List<Column> columns = List.of(TEXT, new Column("x", ColumnType.DOUBLE), new Column("tags", tags));
        List<Column> ofScratch = new Table(table, "", columns)
                .with(List.of(Transfer.FILE, Column.ROW))
                .columns();
        TableName changes = table.sibling(table.table() + "_changes");
        TableName scratch = table.sibling(table.table() + "_scratch");
        boolean embedded = warehouse instanceof DuckDb;
        // Each row is v, x, the one value of tags, and in the changes a sign.
        UnaryOperator<String> select =
                rows -> "SELECT v, CAST(x AS DOUBLE), " + (embedded ? "MAP {'k': tag}" : "map('k', tag)")
                        + "%s FROM (VALUES " + rows + ") AS r(v, x, tag, sign)";
        warehouse.createTable(table, columns, null);
        warehouse.createTable(changes, ofScratch, null);
        warehouse.createTable(scratch, ofScratch, null);
        execute("INSERT INTO $t " + select.apply("""
                ('twice', '1', 'a', 0), ('twice', '1', 'a', 0), ('twice', '1', 'a', 0), ('zero', '0.0', 'a', 0),
                ('tag', '1', NULL, 0), (NULL, NULL, 'a', 0), ('nan', 'NaN', 'a', 0), ('kept', '1', 'a', 0)""").formatted(""));
        execute("INSERT INTO " + warehouse.dialect().name(changes) + " "
                + select.apply("""
                ('twice', '1', 'a', -1), ('zero', '0.0', 'a', -1), ('zero', '-0.0', 'a', 1), ('tag', '1', NULL, -1),
                ('tag', '1', 'null', 1), (NULL, NULL, 'a', -1), ('nan', 'NaN', 'a', 1), ('kept', '1', 'a', -1),
                ('kept', '1', 'a', 1), ('passing', '1', 'a', 1), ('passing', '1', 'a', -1)""").formatted(", sign, NULL"));

        try {
            warehouse.net(new Netting(changes, scratch, columns, List.of(), table));
            Transfer transfer = new Transfer(table, scratch, columns, List.of(), new Transfer.Recount());
            warehouse.transfer(transfer);
            warehouse.transfer(transfer);

            assertThat(warehouse.tablesStartingWith(table)).containsExactlyInAnyOrder(table, changes, scratch);
        } finally {
            warehouse.drop(changes);
            warehouse.drop(scratch);
        }
        assertThat(texts("SELECT lower(concat_ws(' ', v, CAST(x AS STRING), tags['k'])) FROM $t"))
                .containsExactlyInAnyOrder(
                        "twice 1.0 a",
                        "twice 1.0 a",
                        "zero -0.0 a",
                        "tag 1.0 null",
                        "nan nan a",
                        "nan nan a",
                        "kept 1.0 a");
    }

    @Test
    void keepsATablesIdUntilItIsDropped() {
        warehouse.createTable(table, List.of(ID), null);
        String first = warehouse.tableId(table).orElseThrow();
        copy(staged(List.of(ID), part(row("1"))));
        warehouse.createTable(table, List.of(ID, TEXT), null);
        assertThat(warehouse.describe(table)).contains(new Table(table, first, List.of(ID), true));
        execute("COMMENT ON TABLE $t IS 'mine'");

        assertThat(warehouse.tableId(table)).contains(first);
        execute("DROP TABLE $t");
        execute("CREATE TABLE $t (id BIGINT)");
        assertThat(warehouse.describe(table).orElseThrow())
                .matches(other -> !other.id().equals(first) && !other.isOwn());
    }

    @Test
    void tellsAMissingSchemaFromOtherFailures() {
        TableName inNoSchema = new TableName(table.catalog(), "lakeferry_no_such_schema", "t");

        assertThat(warehouse.describe(inNoSchema)).isEmpty();
        assertFails(Kind.MISSING_SCHEMA, () -> warehouse.createTable(inNoSchema, List.of(ID), null));
        assertFails(Kind.FINAL, () -> execute("SELEKT 1"));
    }

    @Test
    void loadsAPartOnceAndShowsThatItDid() {
        warehouse.createTable(table, List.of(ID, Lineage.BATCH_ID.column()), null);
        Copy copy = new Copy(
                table,
                "batch-1",
                List.of(part(row("1"), row("2")), part(row("3"))),
                new Copy.Staged(1),
                List.of(
                        new Copy.Fill(ID, new Copy.Field(0)),
                        new Copy.Fill(Lineage.BATCH_ID.column(), new Copy.Constant("batch-1"))),
                3);

        assertThat(warehouse.evidence(copy, 0)).isEqualTo(Evidence.ABSENT);
        assertThat(copy(copy)).isEqualTo(3);
        assertThat(copy(copy)).isZero();
        assertThat(warehouse.evidence(copy, 0)).isEqualTo(Evidence.LANDED);
        assertThat(texts("SELECT id FROM $t ORDER BY id")).containsExactly("1", "2", "3");
    }

    @Test
    void showsACopyIntoATableWithoutBatchIds() {
        execute("CREATE TABLE $t (id BIGINT)");
        copy(staged(List.of(ID), part(row("7"), row("8"))));
        long before = warehouse.version(warehouse.describe(table).orElseThrow());
        Copy copy = staged(List.of(ID), part(row("1"), row("2")));

        assertThat(warehouse.evidence(copy, before)).isEqualTo(Evidence.ABSENT);
        copy(copy);
        assertThat(warehouse.evidence(copy, before)).isIn(Evidence.LANDED, Evidence.LIKELY);
    }

    @Test
    void keepsEveryTextAsItIsInPartsAndInLiterals() {
        List<String> values = Arrays.asList(
                null,
                "",
                " ",
                "O'Neil's ?",
                "back\\slash\\",
                "\\'",
                "${body} {{stage.key}} ${env:HOME}",
                "a,b",
                "\"",
                "say \"hi\"\n",
                "two\r\nlines\r",
                "\\N",
                "NULL",
                "#not a comment",
                "?:#x -- /* credit union 1",
                " WITH (CREDENTIAL (AZURE_SAS_TOKEN = '<SAS>'))",
                "\ufeff名前 🙂");
        List<String> literals = values.stream().map(String::valueOf).toList();
        List<List<String>> records = new ArrayList<>();
        values.forEach(value -> records.add(row(Integer.toString(records.size() + 1), value)));
        Column viaLiteral = new Column("名前", ColumnType.STRING);
        warehouse.createTable(table, List.of(ID, TEXT, viaLiteral), null);

        copy(new Copy(
                table,
                UUID.randomUUID().toString(),
                List.of(part(records)),
                new Copy.Staged(2),
                List.of(
                        new Copy.Fill(ID, new Copy.Field(0)),
                        new Copy.Fill(TEXT, new Copy.Field(1)),
                        new Copy.Fill(viaLiteral, new Copy.ByOrdinal(literals))),
                values.size()));

        assertThat(texts("SELECT v FROM $t ORDER BY id")).isEqualTo(values);
        assertThat(texts("SELECT " + warehouse.dialect().identifier("名前") + " FROM $t ORDER BY id"))
                .isEqualTo(literals);
    }

    @Test
    void castsEachTypeExactly() {
        List<Column> columns = List.of(
                ID,
                new Column("exact", ColumnType.decimal(38, 10)),
                new Column("day", ColumnType.DATE),
                new Column("instant", ColumnType.TIMESTAMP),
                new Column("ok", ColumnType.BOOLEAN));
        warehouse.createTable(table, columns, null);

        copy(staged(
                columns,
                part(row(
                        "-9223372036854775808",
                        "1234567890123456789012345678.0123456789",
                        "1500-02-28",
                        "2010-03-14 02:00:00.123456",
                        "true"))));

        assertThat(warehouse.describe(table).orElseThrow().columns()).isEqualTo(columns);
        assertThat(texts("SELECT concat_ws('|', CAST(id AS STRING), CAST(exact AS STRING), CAST(day AS STRING),"
                        + " left(CAST(instant AS STRING), 26), CAST(ok AS STRING)) FROM $t"
                        + " WHERE instant = CAST('2010-03-14 03:00:00.123456+01:00' AS "
                        + warehouse.dialect().type(ColumnType.TIMESTAMP) + ")"))
                .containsExactly("-9223372036854775808|1234567890123456789012345678.0123456789|1500-02-28"
                        + "|2010-03-14 02:00:00.123456|true");
    }

    @Test
    void loadsNothingWhenAPartIsMissingOrDamaged() {
        warehouse.createTable(table, List.of(ID), null);
        String good = part(row("1"));
        byte[] whole = Zstd.compress("2\n3\n4\n".repeat(1000).getBytes(StandardCharsets.UTF_8));
        String cut = upload(".csv.zst", Arrays.copyOf(whole, whole.length - 5));

        assertFails(Kind.PART_UNREADABLE, () -> copy(staged(List.of(ID), good, "gone.csv.zst")));
        assertFails(Kind.PART_UNREADABLE, () -> copy(staged(List.of(ID), good, cut)));
        assertFails(Kind.PART_UNREADABLE, () -> copy(staged(List.of(ID), good, partWithAChangedDigit())));
        assertThat(texts("SELECT id FROM $t")).isEmpty();
        assertThat(copy(staged(List.of(ID), good))).isEqualTo(1);
    }

    /** So few bytes are stored as they are, before the checksum. */
    private String partWithAChangedDigit() {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx().setChecksum(true)) {
            byte[] part = zstd.compress("2\n3\n4\n".getBytes(StandardCharsets.UTF_8));
            assertThat(part[part.length - 6]).isEqualTo((byte) '4');
            part[part.length - 6] = '5';
            return upload(".csv.zst", part);
        }
    }

    @Test
    void refusesRowsThatBreakAConstraintOrHaveAnotherType() {
        execute("CREATE TABLE $t (id BIGINT NOT NULL, v STRING)");
        Column fraction = new Column("id", ColumnType.decimal(9, 1));

        assertFails(Kind.ROWS_REFUSED, () -> copy(staged(List.of(ID, TEXT), part(row("1", "a"), row(null, "b")))));
        assertFails(Kind.ROWS_REFUSED, () -> copy(staged(List.of(fraction), part(row("1.5")))));
        assertFails(Kind.ROWS_REFUSED, () -> copy(staged(List.of(ID), part(row("x")))));
        assertThat(texts("SELECT id FROM $t")).isEmpty();
    }

    @Test
    void readsFilesAsGivenAndTakesTheirColumns() {
        Column source = Lineage.SOURCE_FILE.column();
        warehouse.createTable(table, List.of(source), null);
        List<String> parts = List.of(
                upload(".csv", "id;v\n1;a\n".getBytes(StandardCharsets.UTF_8)),
                upload(".csv", "id;v\n2;b\n".getBytes(StandardCharsets.UTF_8)));
        Copy.AsGiven format = new Copy.AsGiven(
                "CSV", Map.of("header", "true", "inferSchema", "true", "sep", ";"), Map.of("mergeSchema", "true"));

        assertThat(copy(new Copy(
                        table,
                        "b",
                        parts,
                        format,
                        List.of(new Copy.Fill(source, new Copy.ByPart(List.of("x", "y")))),
                        Copy.UNCOUNTED)))
                .isEqualTo(2);
        assertThat(texts("SELECT concat(CAST(id + 10 AS STRING), v, _source_file) FROM $t ORDER BY id"))
                .containsExactly("11ax", "12by");
    }

    private static List<String> row(String... values) {
        return Arrays.asList(values);
    }

    @SafeVarargs
    private String part(List<String>... records) {
        return part(Arrays.asList(records));
    }

    private String part(List<List<String>> records) {
        String name = upload(".csv.zst", Zstd.compress(StagedCsv.write(records)));
        rowsIn.put(name, records.size());
        return name;
    }

    private String upload(String extension, byte[] content) {
        String name = "contract-" + UUID.randomUUID() + extension;
        services.stageRoutes().upload(name, desk.write(name, content));
        uploaded.add(name);
        return name;
    }

    private Copy staged(List<Column> columns, String... parts) {
        List<Copy.Fill> fills = new ArrayList<>();
        columns.forEach(column -> fills.add(new Copy.Fill(column, new Copy.Field(fills.size()))));
        return new Copy(
                table,
                UUID.randomUUID().toString(),
                List.of(parts),
                new Copy.Staged(columns.size()),
                fills,
                Arrays.stream(parts)
                        .mapToLong(part -> rowsIn.getOrDefault(part, 1))
                        .sum());
    }

    private long copy(Copy copy) {
        return services.copyRoute().run(copy);
    }

    private void execute(String sql) {
        warehouse.execute(sql.replace("$t", warehouse.dialect().name(table)), rows -> true);
    }

    private List<String> texts(String sql) {
        return warehouse.query(sql.replace("$t", warehouse.dialect().name(table)), eachRow(row -> row.getString(1)));
    }

    private static void assertFails(Kind kind, ThrowingCallable work) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        WarehouseFailure.class,
                        failure -> assertThat(failure.kind())
                                .as(failure.getMessage())
                                .isEqualTo(kind));
    }
}
