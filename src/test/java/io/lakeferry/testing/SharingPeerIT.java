package io.lakeferry.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A client that others wrote reads the test server, so the server is not merely wrong in the same way as ours. */
@EnabledIfSystemProperty(
        named = "lakeferry.python",
        matches = ".+",
        disabledReason = "lakeferry.python does not name a Python that has delta-sharing")
class SharingPeerIT {
    private static final String SHOW = """
            def show(frame):
                print(*sorted(frame.to_csv(index=False, header=False).splitlines()))
            def table(name):
                return profile + '#s.c.' + name
            """;

    private final SharingServer server = new SharingServer();

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void readsSnapshotsVersionsAndChanges() throws Exception {
        DeltaFolder folder = DeltaFolder.create(directory.resolve("t"), "id long, price decimal(9,2), day date", "day")
                .set("delta.enableChangeDataFeed", "true")
                .append("VALUES (1, 2.5, '2024-01-01'), (2, NULL, '2024-01-01'), (3, 0.1, NULL)");
        folder.rewrite(folder.files().get(1), "VALUES (3, 7, '2024-02-29')");
        server.share("s.c.t", folder.path());
        server.throttle(1, "0");

        assertThat(python("""
                print(sharing.get_table_version(table('t')), *sharing.get_table_metadata(table('t')).partition_columns)
                show(sharing.load_as_pandas(table('t')))
                show(sharing.load_as_pandas(table('t'), version=2))
                show(sharing.load_table_changes_as_pandas(table('t'), 3).drop(columns='_commit_timestamp'))
                """))
                .containsExactly(
                        "3 day",
                        "1,2.50,2024-01-01 2,,2024-01-01 3,7.00,2024-02-29",
                        "1,2.50,2024-01-01 2,,2024-01-01 3,0.10,",
                        "3,0.10,,delete,3 3,7.00,2024-02-29,insert,3");
        assertThat(server.traffic().calls().get(0).status()).isEqualTo(429);
    }

    @Test
    void listsThroughPages() throws Exception {
        List.of("a.x.t", "a.x.u", "a.y.t", "b.x.t").forEach(name -> server.share(name, directory));
        server.pageSize(1);

        assertThat(python("""
                client = sharing.SharingClient(profile)
                print(*[f'{t.share}.{t.schema}.{t.name}' for t in client.list_all_tables()])
                print(*[t.name for c in client.list_schemas(client.list_shares()[0]) for t in client.list_tables(c)])
                """)).containsExactly("a.x.t a.x.u a.y.t b.x.t", "t u t");
    }

    /** Those of reader version 1, since this client knows only the parquet format. */
    @Test
    @EnabledIfSystemProperty(
            named = "lakeferry.data",
            matches = ".+",
            disabledReason = "lakeferry.data does not name the folder of public test files")
    void readsPublicTables() throws Exception {
        for (String name : List.of(
                "cdf-table",
                "data-reader-escaped-chars",
                "data-reader-partition-values",
                "decimal-various-scale-precision",
                "kernel-timestamp-INT96",
                "table_with_edge_timestamps",
                "time-travel-schema-changes-b")) {
            server.share("s.c." + name, PublicTables.copy(name, directory));
        }

        assertThat(python("""
                print(*[len(sharing.load_as_pandas(table(t.name))) for t in sharing.SharingClient(profile).list_all_tables()])
                show(sharing.load_as_pandas(table('data-reader-escaped-chars'))[['_2']])
                changes = sharing.load_table_changes_as_pandas(table('cdf-table'), 0)
                show(changes.groupby(['_commit_version', '_change_type']).size().reset_index())
                """))
                .containsExactly(
                        "9 3 3 3 5 2 20",
                        "bar+%21 bar+%22 bar+%23",
                        "0,insert,10 1,update_postimage,3 1,update_preimage,3 2,update_postimage,3"
                                + " 2,update_preimage,3 3,delete,1");
    }

    private List<String> python(String script) throws Exception {
        Path errors = directory.resolve("errors");
        Process process = SharingPeer.script(server.profile(directory.resolve("config.share")), SHOW + script)
                .redirectError(errors.toFile())
                .start();
        try (BufferedReader out = process.inputReader(StandardCharsets.UTF_8)) {
            List<String> lines = out.lines().toList();
            assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
            return lines;
        }
    }
}
