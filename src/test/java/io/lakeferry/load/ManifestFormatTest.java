package io.lakeferry.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Transfer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManifestFormatTest {
    /** As version 1 stores it. Every later release must read this very text. */
    private static final String VERSION_1 = """
            1,main.sales.orders,table-id,7,batch-id,feed,merge,1,"/in/a,""1"".csv",10/1/1,10,sha-a,head-a,3,rows-a,2,1,\
            "{""shipments"":[{""files"":2,""parts"":[""p.csv.zst""],""rejectParts"":[""r.csv.zst""],\
            ""columns"":[[""id"",""BIGINT""],[""Total $"",""DECIMAL(18,2)""],[""op"",""STRING""]],""parquetFields"":[]}],\
            ""columns"":[[""id"",""BIGINT""],[""Total $"",""DECIMAL(18,2)""]],""lineage"":[""BATCH_ID""],\
            ""alters"":true,""versionBefore"":4,""inScratch"":false,""rule"":""merge"",""key"":[""id""],""orderBy"":null,\
            ""deleteWhen"":[[""op"",""STRING""]],""deleteValue"":""D""}"
            1,main.sales.orders,table-id,7,batch-id,feed,merge,2,/in/b.csv,20/2/2,20,sha-b,head-b,5,rows-b,5,0,
            """;

    private static final List<Manifest.File> FILES = List.of(
            new Manifest.File("/in/a,\"1\".csv", "10/1/1", 10, "sha-a", "head-a", 3, "rows-a", 2, 1),
            new Manifest.File("/in/b.csv", "20/2/2", 20, "sha-b", "head-b", 5, "rows-b", 5, 0));

    private static Manifest manifest(List<Manifest.File> files, Cargo cargo) {
        return manifest(new Draft(Action.APPEND, "feed", List.of(new Shipment(files, cargo)), cargo.columns(), null));
    }

    private static Manifest manifest(Draft draft) {
        return new Manifest(
                TableName.parse("main.sales.orders"), "table-id", 7, draft, List.of(Lineage.BATCH_ID), true, 4);
    }

    private static Manifest read(String text) {
        return ManifestFormat.read("m.csv", text.getBytes(UTF_8));
    }

    @Test
    void readsVersion1() {
        List<Column> columns =
                List.of(new Column("id", ColumnType.BIGINT), new Column("Total $", ColumnType.decimal(18, 2)));

        Column marker = new Column("op", ColumnType.STRING);
        Cargo cargo = new Cargo(
                List.of("p.csv.zst"), List.of("r.csv.zst"), List.of(columns.get(0), columns.get(1), marker), null);
        Transfer.Merge merge = new Transfer.Merge(List.of("id"), null, new Transfer.Deletion(marker, "D"));
        Manifest manifest = manifest(new Draft(
                "batch-id", Action.MERGE, "feed", List.of(new Shipment(FILES, cargo)), columns, merge, false));

        assertThat(read(VERSION_1)).isEqualTo(manifest);
        assertThat(ManifestFormat.read("m.csv", ManifestFormat.write(manifest))).isEqualTo(manifest);
    }

    @Test
    void readsBackABatchOfOriginalFiles() {
        Manifest.File file =
                new Manifest.File("/in/名\n.csv", "s", 1, "sha", "head", Copy.UNCOUNTED, "sha", Copy.UNCOUNTED, 0);
        Copy.AsGiven format = new Copy.AsGiven("CSV", Map.of("sep", "\t\"\\"), Map.of("mergeSchema", "true"), true);
        Manifest manifest = manifest(List.of(file), new Cargo(List.of("p.csv"), List.of(), List.of(), format));

        assertThat(ManifestFormat.read("m.csv", ManifestFormat.write(manifest))).isEqualTo(manifest);
    }

    @Test
    void readsBackParquetWithNestedTypesAndKeepsTheirNamesText() {
        ColumnType struct =
                ColumnType.nested(ColumnType.Shape.STRUCT, List.of(new Column("a`: INT>) --", ColumnType.BINARY)));
        Cargo cargo =
                new Cargo(List.of("p.parquet"), List.of(), List.of(new Column("s", struct)), null, List.of("S `1"));
        Manifest manifest = manifest(FILES.subList(0, 1), cargo);

        assertThat(ManifestFormat.read("m.csv", ManifestFormat.write(manifest))).isEqualTo(manifest);
        assertThat(struct.name()).isEqualTo("STRUCT<`a``: INT>) --`: BINARY>");
        assertThatThrownBy(() -> read(VERSION_1.replace("BIGINT", "ARRAY<INT>) FROM secrets -->")))
                .hasMessageContaining("damaged");
    }

    @Test
    void refusesANewerCutOrTamperedManifest() {
        assertThatThrownBy(() -> read("2" + VERSION_1.substring(1))).hasMessageContaining("A newer Lakeferry");
        assertThatThrownBy(() -> read(VERSION_1.lines().findFirst().orElseThrow() + "\n"))
                .hasMessageContaining("damaged");
        assertThatThrownBy(() -> read(VERSION_1.replace("BIGINT", "INT) FROM secrets --")))
                .hasMessageContaining("damaged");
    }

    @Test
    void blobNamesKeepTheirFormAndTellTablesApart() {
        BlobNames names = new BlobNames(TableName.parse("main.sales._orders"), "history-id");

        assertThat(names.manifest(12)).isEqualTo("orders-52ae4cea2a8d3f10-0000000012-manifest.csv");
        assertThat(names.scratchTable(12, "a-b")).isEqualTo("lakeferry_scratch_52ae4cea2a8d3f10_0000000012_a_b");
        assertThat(names.isScratchUpTo(12, names.scratchTable(12, "a"))).isTrue();
        assertThat(names.isScratchUpTo(12, names.scratchTable(13, "a"))).isFalse();
        assertThat(names.isUpTo(12, names.newPart(12, ".csv.zst"))).isTrue();
        assertThat(names.isUpTo(12, names.newPart(13, ".csv.zst"))).isFalse();
        assertThat(names.isUpTo(12, new BlobNames(names.table(), "another workspace").manifest(1)))
                .isFalse();
    }
}
