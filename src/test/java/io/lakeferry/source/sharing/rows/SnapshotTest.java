package io.lakeferry.source.sharing.rows;

import static io.lakeferry.source.sharing.rows.Provider.at;
import static io.lakeferry.source.sharing.rows.Provider.in;
import static io.lakeferry.source.sharing.rows.Provider.sized;
import static io.lakeferry.source.sharing.rows.Schemas.array;
import static io.lakeferry.source.sharing.rows.Schemas.field;
import static io.lakeferry.source.sharing.rows.Schemas.map;
import static io.lakeferry.source.sharing.rows.Schemas.mapped;
import static io.lakeferry.source.sharing.rows.Schemas.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.source.Delivery;
import io.lakeferry.source.Delivery.Constant;
import io.lakeferry.source.Delivery.Field;
import io.lakeferry.source.Delivery.Part;
import io.lakeferry.source.SourceFile;
import io.lakeferry.source.sharing.client.DeletionVector;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import io.lakeferry.source.sharing.client.FileGone;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
    @TempDir
    Path storage;

    @TempDir
    Path folder;

    private Received snapshot(Provider provider, FileAction... files) {
        provider.live.clear();
        provider.live.addAll(List.of(files));
        return Received.of(provider.table().snapshot(folder));
    }

    /** The rows of a file whose last row is a spare one, which read the same whether or not a vector takes it out. */
    private List<String> bothWays(Provider provider, FileAction file) {
        Received untouched = snapshot(provider, file);
        Received rewritten = snapshot(provider, at(0, Kind.ADD, file, file.numRecords() - 1));
        assertThat(untouched.isUntouched()).isTrue();
        assertThat(rewritten.isUntouched()).isFalse();
        assertThat(untouched.added()).containsAll(rewritten.added());
        return rewritten.added();
    }

    @Test
    void handsOverAFileAsItCame() {
        Provider provider =
                new Provider(storage, field("Id", "long"), field("day", "date"), field("later", array("string")));
        provider.partitionColumns = List.of("day");
        FileAction one = in(provider.file("one", "SELECT 1 AS id, 'x' AS dropped"), Map.of("day", "2024-02-29"));
        FileAction two = in(provider.file("two", "SELECT 2 AS id, 'y' AS dropped"), Map.of("day", ""));
        FileAction wider = provider.file("wider", "SELECT 5000000000 AS id");
        FileAction empty = provider.file("empty", "SELECT 1 AS id WHERE false");

        Part part = snapshot(provider, one).parts().get(0);
        assertThat(part.file()).hasSameBinaryContentAs(storage.resolve("one"));
        assertThat(part.values()).containsExactly(new Field("id"), new Constant("2024-02-29"), new Constant(null));
        assertThat(part.sourceBytes()).isEqualTo(one.size());

        Received all = snapshot(provider, one, two, wider, empty);
        assertThat(all.added()).containsExactly("1|2024-02-29|NULL", "2|NULL|NULL", "5000000000|NULL|NULL");
        assertThat(all.parts().stream().map(Part::layout).distinct()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean       | TRUE                        | true
            byte          | -128                        | -128
            long          | 9223372036854775807         | 9223372036854775807
            float         | 1.1                         | 1.1
            double        | -inf                        | -inf
            double        | NaN                         | nan
            double        | 1.0E-7                      | 1e-07
            decimal(10,8) | 1E-7                        | 0.00000010
            decimal(3,2)  | 0E-10                       | 0.00
            string        | null                        | null
            string        | 'it''s 100% ü\\'            | 'it''s 100% ü\\'
            date          | 0001-01-01                  | 0001-01-01
            timestamp     | 2024-07-01 12:00:00.000001  | 2024-07-01 10:00:00.000001+00
            timestamp     | 2024-07-01T12:00:00.000000Z | 2024-07-01 12:00:00+00
            timestamp_ntz | 2024-03-31 02:30:00         | 2024-03-31 02:30:00
            timestamp_ntz | 2024-03-31                  | 2024-03-31 00:00:00
            """)
    void readsPartitionValues(String type, String listed, String read) {
        Provider provider = new Provider(storage, field("p", type), field("n", "integer"));
        provider.partitionColumns = List.of("p");
        provider.zone = ZoneId.of("Europe/Oslo");

        assertThat(bothWays(provider, in(provider.file("f", "FROM (VALUES (1), (2)) t(n)"), Map.of("p", listed))))
                .containsExactly(read + "|1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            byte         | 128
            integer      | 1.5
            boolean      | yes
            decimal(3,2) | 0.001
            decimal(3,2) | 1E999999999
            date         | 2023-02-29
            timestamp    | noon
            """)
    void refusesAPartitionValueThatDoesNotFit(String type, String listed) {
        Provider provider = new Provider(storage, field("p", type), field("n", "integer"));
        provider.partitionColumns = List.of("p");
        FileAction file = in(provider.file("f", "SELECT 1 AS n"), Map.of("p", listed));

        assertThatThrownBy(() -> snapshot(provider, file))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("partition value", listed);
    }

    @Test
    void writesBinaryPartitionValuesIntoTheFile() {
        Provider provider = new Provider(storage, field("p", "binary"), field("n", "integer"));
        provider.partitionColumns = List.of("p");

        assertThat(snapshot(provider, in(provider.file("f", "SELECT 1 AS n"), Map.of("p", "\0\\é")))
                        .query("SELECT hex(p) FROM t"))
                .containsExactly("005CC3A9");
    }

    @Test
    void readsWidenedAndNestedColumnsAlikeBothWays() {
        Provider provider = new Provider(
                storage,
                field("f", "double"),
                field("d", "decimal(20,4)"),
                field("i", "decimal(12,2)"),
                field("day", "timestamp_ntz"),
                field("m", map("string", array(struct(field("A b", "timestamp"))))));
        FileAction file = provider.file(
                "f",
                "SELECT 1.1::FLOAT AS f, 1.25 AS d, 7 AS i, DATE '9999-12-31' AS \"day\","
                        + " MAP {'k': [{'A b': TIMESTAMPTZ '0001-01-01 00:00:00+00'}, NULL]} AS m FROM range(2)");

        assertThat(bothWays(provider, file))
                .containsExactly(
                        "1.100000023841858|1.2500|7.00|9999-12-31 00:00:00|{k=[{'A b': '0001-01-01 00:00:00+00'}, NULL]}");
    }

    @Test
    void rebuildsStructsThatChanged() {
        Provider provider = new Provider(
                storage, field("s", array(struct(field("b", "long"), field("new", "date"), field("a", "string")))));
        Received received = snapshot(
                provider,
                provider.file(
                        "f",
                        "FROM (VALUES ([{'a': 'x', 'gone': 1, 'b': 2}, NULL, {'a': NULL, 'gone': 1, 'b': NULL}]), ([]), (NULL)) t(s)"));

        assertThat(received.added())
                .containsExactly(
                        "NULL", "[]", "[{'b': 2, 'new': NULL, 'a': x}, NULL, {'b': NULL, 'new': NULL, 'a': NULL}]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"name; 1|{k=[{'a': 3, 'b': 4}]}|p", "id; 2|{k=[{'a': 4, 'b': 3}]}|p"})
    void mapsColumnsAtEveryDepth(String mode, String row) {
        String inner = struct(mapped("a", "integer", "a", 3), mapped("b", "integer", "b", 4));
        Provider provider = new Provider(
                storage,
                mapped("n", "integer", "col-1", 1),
                mapped("m", map("string", array(inner)), "col-2", 2),
                mapped("part", "string", "col-5", 5));
        provider.configuration.put("delta.columnMapping.mode", mode);
        provider.partitionColumns = List.of("part");
        // Names and ids disagree, so that the rows show which was followed.
        FileAction file = provider.file(
                "f",
                "SELECT 1 AS \"col-1\", 2 AS n, MAP {'k': [{'a': 3, 'b': 4}]} AS \"col-2\"",
                "FIELD_IDS {'col-1': 9, n: 1, 'col-2': {__duckdb_field_id: 2, value: {element: {a: 4, b: 3}}}}");

        assertThat(snapshot(provider, in(file, Map.of("col-5", "p"))).added()).containsExactly(row);
    }

    @Test
    void refusesAFileWithoutIdsWhereTheyMapColumns() {
        Provider provider = new Provider(storage, mapped("n", "integer", "n", 1));
        provider.configuration.put("delta.columnMapping.mode", "id");

        assertThatThrownBy(() -> snapshot(provider, provider.file("f", "SELECT 1 AS n")))
                .hasMessageContaining("lacks the field ids");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file_row_number", "_metadata", "filename", "${x}", "f0"})
    void appliesAVectorWhateverAColumnIsCalled(String name) {
        Provider provider = new Provider(storage, field(name, "long"));
        FileAction file = provider.file("f", "SELECT 2 - range AS \"" + name + "\" FROM range(3)");

        assertThat(snapshot(provider, at(0, Kind.ADD, file, 0)).added()).containsExactly("0", "1");
        assertThat(snapshot(provider, file).isUntouched()).isEqualTo(name.equals("f0"));
    }

    @Test
    void appliesAVectorAcrossRowGroups() {
        Provider provider = new Provider(storage, field("n", "long"));
        FileAction file = provider.file("f", "SELECT range AS n FROM range(300000) ORDER BY n", "ROW_GROUP_SIZE 4096");
        long[] thirds = LongStream.range(0, 100_000).map(i -> 3 * i).toArray();

        assertThat(snapshot(provider, at(0, Kind.ADD, file, thirds))
                        .query("SELECT count(DISTINCT n) || ' ' || min(n % 3) FROM t"))
                .containsExactly("200000 1");
    }

    @Test
    void readsVariantsAsJson() {
        Provider provider = new Provider(storage, field("v", "variant"), field("nothing", "void"));
        FileAction pair = provider.file(
                "pair",
                "FROM (VALUES ({'value': '\\x0C\\x05'::BLOB, 'metadata': '\\x01\\x00\\x00'::BLOB}), (NULL)) t(v)");
        FileAction marked = provider.file("marked", "SELECT {'a': [1.50]}::VARIANT AS v");

        assertThat(snapshot(provider, pair, marked).added())
                .containsExactly("5|NULL", "NULL|NULL", "{\"a\":[1.50]}|NULL");
    }

    @Test
    void readsWhatOtherWritersLeaveUnmarked() {
        Provider provider = new Provider(storage, field("s", "string"), field("b", "byte"), field("t", "timestamp"));
        FileAction file =
                provider.file("f", "SELECT encode('é') AS s, 5 AS b, TIMESTAMP_NS '2024-01-01 10:00:00.000001' AS t");

        assertThat(snapshot(provider, file).added()).containsExactly("é|5|2024-01-01 10:00:00.000001+00");
    }

    @Test
    void movesDatesOutOfSparksOldCalendar() {
        Provider provider = new Provider(storage, field("d", "date"), field("t", array("timestamp")));
        String old = "KV_METADATA {'org.apache.spark.legacyDateTime': '', 'org.apache.spark.timeZone': 'UTC'}";
        String select = "SELECT DATE '%1$s' AS d, [TIMESTAMPTZ '%1$s 01:02:03.000004+00'] AS t";

        assertThat(snapshot(provider, provider.file("early", select.formatted("0000-12-30"), old))
                        .added())
                .containsExactly("0001-01-01|['0001-01-01 01:02:03.000004+00']");
        assertThat(snapshot(provider, provider.file("late", select.formatted("1582-10-15"), old))
                        .isUntouched())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"decimal(3,1) | 1.25", "float | 1::DOUBLE", "date | now()", "string | 1", "long | [1]"})
    void refusesAFileOfAnotherType(String type, String value) {
        Provider provider = new Provider(storage, field("a", type));

        assertThatThrownBy(() -> snapshot(provider, provider.file("f", "SELECT " + value + " AS a")))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("File f of Share.Schema.Table", "\"a\"", "where the table has");
    }

    @Test
    void refusesDamage() throws IOException {
        Provider provider = new Provider(storage, field("n", "long"));
        FileAction file = provider.file("f", "SELECT range AS n FROM range(3)");
        DeletionVector vector = at(0, Kind.ADD, file, 1).deletionVector();

        assertThatThrownBy(() -> snapshot(provider, sized(file, file.size(), 4L)))
                .hasMessageContaining("holds 3 rows, and the table lists 4");
        assertThatThrownBy(() -> snapshot(provider, at(0, Kind.ADD, file, 3))).hasMessageContaining("past its end");
        for (DeletionVector damaged : List.of(
                new DeletionVector(true, vector.content(), 0, 0, 2),
                new DeletionVector(true, "00" + vector.content().substring(2), 0, 0, 1),
                new DeletionVector(true, vector.content().substring(0, 40), 0, 0, 1))) {
            assertThatThrownBy(
                            () -> snapshot(provider, new FileAction(Kind.ADD, "f", 1, Map.of(), 3L, 0, true, damaged)))
                    .hasMessageContaining("damaged deletion vector");
        }
        Files.write(
                storage.resolve("f"), Arrays.copyOf(Files.readAllBytes(storage.resolve("f")), (int) file.size() - 1));
        assertThatThrownBy(() -> snapshot(provider, file)).hasMessageContaining("cut off or damaged");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void neverReachesTheEndWithoutAFile() throws IOException {
        Provider provider = new Provider(storage, field("n", "integer"));
        provider.live.add(provider.file("f", "SELECT 1 AS n"));
        Files.delete(storage.resolve("f"));

        try (Delivery delivery = provider.table().snapshot(folder)) {
            assertThatThrownBy(delivery::next).isInstanceOf(FileGone.class);
            assertThatThrownBy(delivery::next).isInstanceOf(FileGone.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"1000, 16", "134217728, 4", "9000000000, 2"})
    void fetchesOnlySoFarAhead(long size, int ahead) {
        Provider provider = new Provider(storage, field("n", "integer"));
        FileAction file = sized(provider.file("f", "SELECT 1 AS n"), size, 1L);
        IntStream.range(0, 40).forEach(i -> provider.live.add(file));

        List<Path> taken = new ArrayList<>();
        try (Delivery delivery = provider.table().snapshot(folder)) {
            taken.add(delivery.next().orElseThrow().file());
            await().atMost(Duration.ofMinutes(2)).until(() -> provider.downloads.size() > ahead);
            provider.stop.request();
            assertThatThrownBy(delivery::next).isInstanceOf(StopSignal.Stopped.class);
        }

        assertThat(provider.downloads).hasSize(1 + ahead);
        assertThat(folder.toFile().listFiles()).containsExactly(taken.get(0).toFile());
        assertThat(provider.calls).containsExactly("snapshot", "close");
    }

    @Test
    void givesWholeFilesOnlyWhenTheyAreRead() throws IOException {
        Provider provider = new Provider(storage, mapped("f0", "long", "c1", 1), mapped("The Day", "date", "c2", 2));
        provider.configuration.put("delta.columnMapping.mode", "name");
        provider.partitionColumns = List.of("The Day");
        FileAction file = in(provider.file("f", "SELECT range AS c1 FROM range(2)"), Map.of("c2", "2024-01-31"));
        provider.live.addAll(List.of(at(0, Kind.ADD, file, 0), provider.file("unread", "SELECT 1 AS c1")));

        SourceFile first = provider.table().files(folder).get(0);
        Path copy = storage.resolve("copy.parquet");
        try (InputStream bytes = first.open()) {
            assertThat(Files.copy(bytes, copy)).isEqualTo(first.contentSize());
        }

        assertThat(Duck.rows("SELECT t::VARCHAR FROM '" + copy + "' t"))
                .containsExactly("{'f0': 1, 'The Day': 2024-01-31}");
        assertThat(provider.downloads).containsExactly("f");
    }
}
