package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeferry.load.ParquetFiles;
import io.lakeferry.table.DuckDbWords;
import io.lakeferry.testing.Desk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.openpgp.PGPException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In every format, preview shows the table that load creates, and the guessed route creates it too. */
class SameTableTest {
    private static final String CSV = "id,zip,amount,due\n1,01234,7.5,2026-04-25\n2,00099,12.25,2026-05-03\n";
    private static final String CSV_TYPES = "BIGINT STRING DECIMAL(18,2) DATE";
    private static final String SCALARS = """
            SELECT i::INT AS id, (hash(i) / 7 * pow(10, i % 50 - 35))::FLOAT AS f, hash(i) / 7 * pow(10, i % 600 - 320) AS d,
                1.5::DECIMAL(5,3) AS n, '2026-01-02' AS s, TIMESTAMP '2026-01-02 03:04:05' AS wall,
                TIMESTAMPTZ '2026-01-02 03:04:05+01' AS instant, '2026-01-02 03:04:05.123456789'::TIMESTAMP_NS AS fine,
                NULL::SMALLINT AS unfilled
            FROM range(3000) r(i)""";
    private static final String SCALAR_TYPES =
            "INT FLOAT DOUBLE DECIMAL(5,3) STRING TIMESTAMP_NTZ TIMESTAMP STRING SMALLINT";
    private static final String NESTED = "SELECT 1 AS id, [1, 2] AS tags, 'ab'::BLOB AS bytes";

    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
    }

    @Test
    void parquet() {
        ParquetFiles.write(desk, "a.parquet", SCALARS);

        assertThat(sameTable("a.parquet", SCALAR_TYPES)).doesNotContain("types:");
    }

    @Test
    void nestedParquet() {
        ParquetFiles.write(desk, "a.parquet", NESTED);

        sameTable("a.parquet", "INT ARRAY<INT> BINARY");
        desk.run("preview", "a.parquet").ok("[1,2]", "YWI=");
    }

    @Test
    void parquetOfOtherTypesIsAnotherGroup() {
        ParquetFiles.write(desk, "in/a.parquet", "SELECT 1 AS id, 1 AS v");
        ParquetFiles.write(desk, "in/b.parquet", "SELECT 2 AS id, 1.5 AS v");
        ParquetFiles.write(desk, "in/c.parquet", "SELECT 1 AS v, 3 AS id");
        desk.write("in/d.csv", "id,v\n4,x\n");

        assertThat(previewedTypes("in"))
                .containsExactlyInAnyOrder("INT", "INT", "INT", "DECIMAL(2,1)", "BIGINT", "STRING");
    }

    @Test
    void parquetInAnArchive() throws IOException {
        desk.write("a.zip", zipped(SCALARS));

        sameTable("a.zip", SCALAR_TYPES);
    }

    @Test
    void anotherArchivesTypesRoundNothing() throws IOException {
        desk.write("in/a.zip", zipped("SELECT 1 AS id, 1 AS v"));
        desk.write("in/b.zip", zipped("SELECT 2 AS id, 1.5 AS v"));
        desk.write("in/c.csv", "id,v\n3,2.5\n");

        desk.load("in", "schemaChange=fail").failed("b.zip", "c.csv", "would be rounded");
        assertThat(desk.ids()).containsExactly("1");
    }

    @Test
    void nestedParquetInAnArchiveIsRefusedByName() throws IOException {
        desk.write("a.zip", zipped(NESTED));

        desk.run("preview", "a.zip").failed("column tags", "ARRAY<INT>", "Unpack");
        desk.load("a.zip").failed("column tags", "ARRAY<INT>", "types=tags:string");
        desk.load("a.zip", "types=tags:string", "exclude=bytes").ok();
        assertThat(desk.rows("SELECT tags FROM $t")).containsExactly("[1,2]");
    }

    @Test
    void workbook() throws IOException {
        desk.write(
                "a.xlsx",
                new Book()
                        .sheet(
                                "S",
                                Book.row(Book.text("id"), Book.text("code"), Book.text("due")),
                                Book.row(Book.number(1), Book.text("123"), Book.styled(Book.DATE, 46000)))
                        .bytes());

        sameTable("a.xlsx", "BIGINT STRING DATE");
    }

    @Test
    void jsonLines() {
        desk.write("a.jsonl", "{\"id\":1,\"tags\":[1]}\n{\"id\":2,\"late\":true}\n");

        sameTable("a.jsonl", "BIGINT STRING BOOLEAN");
    }

    @Test
    void zip() throws IOException {
        desk.write("a.zip", Packing.pack("zip", CSV));

        sameTable("a.zip", CSV_TYPES);
    }

    @Test
    void pgp() throws IOException, PGPException {
        String phrase = "horse&battery=100%";
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (OutputStream out = PgpTest.withPassphrase(message, phrase, true)) {
            out.write(Packing.bytes(CSV));
        }
        desk.write("a.csv.pgp", message.toByteArray());
        desk.write("application.properties", "guessed.pgpPassphrase=" + phrase);

        assertThat(sameTable("a.csv.pgp", CSV_TYPES, "--set", "pgpPassphrase=" + phrase))
                .contains("{{guessed.pgpPassphrase}}")
                .doesNotContain("horse");
    }

    private byte[] zipped(String query) throws IOException {
        return Packing.archive("zip", "m.parquet", ParquetFiles.bytes(ParquetFiles.write(desk, "m.parquet", query)));
    }

    /** Gives the guessed route. */
    private String sameTable(String file, String types, String... options) {
        desk.run(with(options, "load", file, "--table", "loaded")).ok();
        String route = desk.run(with(options, "guess", file, "--table", "guessed", "--set", "settle=0s"))
                .ok()
                .out();
        desk.write("r.yaml", route);
        desk.run("run", "--once", "r.yaml").ok();

        List<String> created =
                desk.rows("SELECT column_type FROM (DESCRIBE loaded) WHERE column_name[1] <> '_'").stream()
                        .map(type -> DuckDbWords.parseType(type).name())
                        .toList();
        assertThat(previewedTypes(file, options)).isEqualTo(created).containsExactly(types.split(" ", -1));
        assertThat(desk.rows("DESCRIBE guessed")).isEqualTo(desk.rows("DESCRIBE loaded"));
        assertThat(rows("guessed")).isNotEmpty().isEqualTo(rows("loaded"));
        return route;
    }

    private List<String> rows(String table) {
        return desk.rows("SELECT r::VARCHAR FROM (SELECT COLUMNS('^[^_]') FROM " + table + ") r ORDER BY id");
    }

    private List<String> previewedTypes(String source, String... options) {
        return Desk.json(desk.run(with(options, "preview", source, "--json"))
                        .ok()
                        .out())
                .findValues("type")
                .stream()
                .map(JsonNode::asText)
                .toList();
    }

    private static String[] with(String[] options, String... command) {
        return Stream.concat(Stream.of(command), Stream.of(options)).toArray(String[]::new);
    }
}
