package io.lakeferry.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuessTest {
    private static final String ORDERS =
            "Report\nNo;Zip;Amount;Due\n1;01234;7,5;25/04/2026\n2;00099;1.200,25;03/05/2026\n";

    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
    }

    @Test
    void theRouteLoadsWhatLoadDoesAndKeepsItsChecks() throws IOException {
        desk.write("orders/a.csv", ORDERS);

        desk.run("guess", "orders", "-o", "routes/orders.yaml", "--set", "settle=0s")
                .ok("Wrote routes/orders.yaml", "run --once routes/orders.yaml");
        assertThat(Files.readAllLines(desk.directory().resolve("routes/orders.yaml")).stream()
                        .map(String::strip))
                .contains("id: orders", "schedule: 1m", "delimiter: \";\"", "encoding: UTF-8", "# skipRows: 1")
                .contains(
                        "dateFormat: dd/MM/yyyy",
                        "decimalSeparator: comma",
                        "zip:string,",
                        "due:date",
                        "#   no:bigint,")
                .doesNotContain("no:bigint,");
        desk.run("run", "--once", "routes/orders.yaml").ok("2 rows");
        desk.load("orders").ok();
        assertThat(desk.rows("DESCRIBE orders")).isEqualTo(desk.rows("DESCRIBE $t"));
        assertThat(desk.rows("SELECT no, zip, amount, due FROM orders ORDER BY 1"))
                .containsExactly("1|01234|7.50|2026-04-25", "2|00099|1200.25|2026-05-03");

        desk.write("orders/untitled.csv", "No;Zip;Amount;Due\n3;5;1;01/02/2026\n");
        desk.write("orders/code.csv", "No;Zip;Amount;Due\n007;5;1;01/02/2026\n");
        desk.run("run", "--once").failed("code.csv", "leading zeros");
        assertThat(desk.rows("SELECT due FROM orders WHERE no > 2")).containsExactly("2026-02-01");
    }

    @Test
    void addedColumnsAreShownAndKept() {
        desk.write("orders/eu_20270102.csv", "id,due\n1,25/04/2026\n");
        desk.write("orders/eu_20270103.csv", "id,due\n1,25/04/2026\n");
        String options =
                " orders --set namePattern=*_{date:yyyyMMdd}.* --set addColumns.day={date} --set addColumns.by=R&D";

        assertThat(desk.run(("preview" + options).split(" "))
                        .ok("addColumns.day", "2027-01-03")
                        .text())
                .doesNotContain("same rows");
        desk.run(("guess" + options + " -o routes/orders.yaml --set settle=0s").split(" "))
                .ok();
        desk.run("run", "--once").ok("2 rows");

        assertThat(desk.rows("SELECT day, typeof(day), \"by\" FROM orders ORDER BY 1"))
                .containsExactly("2027-01-02|DATE|R&D", "2027-01-03|DATE|R&D");
    }

    @Test
    void everyOfferedOptionIsReadyToUncomment() {
        desk.write("orders_2026-03-01.csv", ORDERS);
        desk.write("orders_2026-03-02.csv", "Report\nNo;Zip;Amount;Due\n007;5;1;01/02/2026\nx;5;1;01/02/2026\n");
        String route = desk.run("guess", "orders_2026-03-01.csv", "--set", "settle=0s")
                .ok("Next:")
                .out();

        desk.write("all.yaml", route.replaceAll("(?m)^( +)# ([a-z]\\w+: .*|  \\w+:\\S+)$", "$1$2"));

        desk.run("run", "--once", "all.yaml").ok("2 files, 3 rows (1 rejected)");
        assertThat(desk.rows("SELECT max(no) FROM orders")).containsExactly("7");
    }

    @Test
    void aChoiceThatDiffersBetweenFilesIsNotSet() {
        desk.write("in/a.csv", "id,due\n1,25/04/2026\n");
        desk.write("in/b.csv", "id;due\n2;04/26/2026\n".getBytes(StandardCharsets.UTF_16));

        String route =
                desk.run("guess", "in").ok("The files differ in delimiter").out();

        assertThat(route).doesNotContainPattern("(?m)^ *(delimiter|encoding|dateFormat):");
    }

    @Test
    void aChoiceThatWouldChangeTodaysTableIsNotSet() {
        desk.write("a.csv", "day,name\n2026-01-02,x\n");

        String route = desk.run("guess", "a.csv", "--set", "rename=day:name,name:day")
                .ok()
                .out();

        assertThat(route).contains("would be read in another way").doesNotContainPattern("(?m)^ *types:");
    }

    @Test
    void textThatIsNotProvenIsNotSet() {
        desk.write("a.csv", "name,empty,count\nx,,1\ny,,2\nz,,NA\n");

        assertThat(desk.run("guess", "a.csv").ok("# Warning: Column count").out())
                .containsPattern("(?m)^ *types: name:string$");
        assertThat(desk.run("guess", "a.csv", "--set", "types=text")
                        .ok()
                        .out()
                        .lines()
                        .map(String::strip))
                .filteredOn(line -> line.startsWith("types:"))
                .containsExactly("types: text");
    }

    @Test
    void writesNothingThatWouldNotLoad() {
        desk.write("ambiguous.csv", "id,due\n1,03/04/2026\n");
        desk.write("empty.csv", "id,due\n");
        desk.write("mixed/a.csv", "id,v\n1,2\n");
        desk.write("mixed/b.csv", "no,w\n1,2\n");

        desk.run("guess", "ambiguous.csv", "-o", "r.yaml").failed("dateFormat", "No route was written");
        desk.run("guess", "empty.csv", "-o", "r.yaml").failed("no row to guess from");
        desk.run("guess", "mixed", "-o", "r.yaml").failed("different columns", "mixed/a.csv", "mixed/b.csv");
        desk.run("guess", "mixed/a.csv", "mixed/b.csv", "-o", "r.yaml").misused("glob in quotes");
        desk.run("guess", "mixed/a.csv", "-o", "r").misused("-o r.yaml");
        assertThat(desk.directory().resolve("r.yaml")).doesNotExist();
    }

    @Test
    void replacesAFileOnlyWhenForced() {
        desk.write("a.csv", "id,v\n1,2\n");
        Path route = desk.write("routes/a.yaml", "id: a\n" + "mine\n".repeat(2000));

        desk.run("guess", "a.csv", "-o", "routes/a.yaml").misused("--force");
        assertThat(route).content().contains("mine");
        desk.run("guess", "a.csv", "-o", "routes/a.yaml", "--force").ok();
        assertThat(route).content().contains("id: a\n").doesNotContain("mine");
    }

    @Test
    void controlCharactersReachTheRoute() {
        desk.write("day\tone/a b.csv", "id\tFull\u00A0Name\tborn\n1\tAda\t1815-12-10\n");
        desk.write("hive.csv", "id\u0001name\u0001born\n2\u0001Alan\u00011912-06-23\n");

        desk.run(
                        "guess",
                        "day\tone",
                        "-o",
                        "routes/a.yaml",
                        "--table",
                        "a",
                        "--set",
                        "settle=0s",
                        "--set",
                        "delimiter=\t",
                        "--set",
                        "rename=Full\u00A0Name:name")
                .ok();
        desk.run(
                        "guess",
                        "hiv?.csv",
                        "-o",
                        "routes/b.yaml",
                        "--table",
                        "b",
                        "--set",
                        "settle=0s",
                        "--set",
                        "delimiter=\u0001")
                .ok();
        desk.run("run", "--once").ok();

        assertThat(desk.rows("SELECT name FROM a UNION SELECT name FROM b ORDER BY 1"))
                .containsExactly("Ada", "Alan");
    }

    @Test
    void onlyOddTextIsEncoded() {
        desk.write("odd?name=1.csv", "id,v\n1,2\n");
        desk.write("Größen 2/a.csv", "id,v\n1,2\n");

        desk.run("guess", "Größen 2/*.{csv,tsv}", "--set", "nullIf=N/A, -").ok("inbox:Größen 2/*.{csv,tsv}", "N/A, -");
        desk.write(
                "r.yaml",
                desk.run("guess", "odd?name=1.csv", "--set", "settle=0s")
                        .ok("inbox:ESC(odd~3Fname~3D1.csv)")
                        .out());
        desk.run("run", "--once", "r.yaml").ok("1 row");
        desk.run("preview", "inbox:ESC(100~)").misused("the path", "~7E");
    }

    @Test
    void takesNoOtherRoutesId() {
        desk.writeRoute("");
        desk.write("feed.csv", "id,v\n1,2\n");
        desk.write("stage.csv", "id,v\n1,2\n");

        desk.run("guess", "feed.csv").ok("id: feed_2", "lakeferry:feed");
        desk.run("guess", "stage.csv").ok("id: stage_2");
        desk.run("guess", "feed.csv", "--table", "Sales.Orders").ok("id: orders", "lakeferry:sales.orders");
    }

    @Test
    void aSecretIsAPlaceholderThatRunFills() {
        desk.write("a.csv", "id,v\n1,hush&x=%\n");
        Setting plain = new Setting("settle", "0s", "", Setting.Use.SET);
        Setting secret = new Setting("nullIf", "hush&x=%", "", Setting.Use.SECRET);
        String route = RouteFile.write(
                "feed",
                List.of(),
                new RouteFile.End("inbox", "a.csv", List.of(plain)),
                new RouteFile.End(
                        "lakeferry", "t", List.of(secret, new Setting("mode", "append", "", Setting.Use.SET))));

        assertThat(route)
                .contains("{{feed.nullIf}}", "# A secret. Set feed.nullIf")
                .doesNotContain("hush");
        desk.write("r.yaml", route);
        desk.write("application.properties", "feed.nullIf=hush&x=%");
        desk.run("run", "--once", "r.yaml").ok();
        assertThat(desk.rows("SELECT count(v) FROM $t")).containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in/Orders_2026-03-02.csv.gz.pgp      | orders
            in/DailySales 20260302T101500Z.xlsx  | daily_sales
            02.03.2026 stock list.csv            | stock_list
            in/orders_*.{csv,tsv}                | orders
            invoices/2026/03/*.csv               | invoices
            /data/Größen/                        | größen
            q3_2026_v2.csv                       | q3_v2
            3pl.csv                              | data_3pl
            .                                    | data
            """)
    void theTableIsNamedAfterTheSource(String path, String table) {
        assertThat(RouteNames.table(path)).isEqualTo(table);
    }
}
