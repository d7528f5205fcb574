package io.lakeferry.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code guess} on an Embulk configuration. */
class EmbulkTest {
    private static final String FULL = """
            exec: {max_threads: 4}
            in:
              type: sftp
              host: 127.0.0.1
              port: 2222
              user: acme
              password: hush-1
              secret_key_file: {content: hush-2}
              secret_key_passphrase: hush-3
              timeout: 60
              path_prefix: /outbound/orders_
              path_match_pattern: \\.csv$|.csv.gz$
              last_path: /outbound/orders_0101.csv
              total_file_count_limit: 5
              api_key: hush-4
              proxy: {type: socks, host: 127.0.0.1, port: 1080, user: me, password: hush-5, command: }
              parser:
                comment_line_marker: '#'
                allow_optional_columns: true
                columns:
                - {name: a, type: timestamp, format: '%d.%m.%Y'}
                - {name: b, type: timestamp, format: '%m.%d.%Y', timezone: Europe/Oslo}
                - {name: c, type: timestamp, format: '%s'}
                - {name: d, type: timestamp, format: '%Y%m%dT%H%M%S'}
            filters:
            - {type: hash, salt: hush-6}
            out:
              type: databricks
              personal_access_token: hush-7
              catalog_name: prod
              schema_name: sales
              table: orders
              mode: insert
              after_load: SELECT 'hush-8'
            """;

    private Desk desk;

    @BeforeEach
    void sitDown(@TempDir Path directory) {
        desk = Desk.embedded(directory);
    }

    @Test
    void theRouteLoadsWhatEmbulkWouldHave() {
        desk.write("in/orders_1.csv", "loaded before\n");
        desk.write("in/orders_2.csv", "A;B;C;D;E\n007;\"\";03/04/2026;2026-04-03 10:00:00;1.5\n8;\"a\\\"b\";;;\n");
        desk.write("in/orders_late/3.csv", "A;B;C;D;E\n8;last;;;2\n");
        desk.write("in/other.csv", "not ours\n");
        desk.write("load.yml", """
                in:
                  type: file
                  path_prefix: ./in/orders_
                  last_path: ./in/orders_1.csv
                  decoders: [{type: gzip}]
                  parser:
                    type: csv
                    charset: UTF-8
                    newline: CRLF
                    delimiter: ;
                    quote: '"'
                    escape: \\
                    null_string: ''
                    skip_header_lines: 1
                    allow_extra_columns: false
                    stop_on_invalid_record: true
                    default_timezone: Asia/Tokyo
                    columns:
                    - {name: id, type: long}
                    - {name: 'note, free', type: string}
                    - {name: due, type: timestamp, format: '%m/%d/%Y'}
                    - {name: seen, type: timestamp, format: '%Y-%m-%d %H:%M:%S'}
                    - {name: price, type: double}
                out: {type: databricks, table: orders, mode: merge, merge_keys: [id]}
                """);

        assertThat(desk.run("guess", "load.yml", "-o", "routes/orders.yaml", "--set", "settle=0s")
                        .ok()
                        .text())
                .doesNotContain("Not carried over");
        desk.run("run", "--once").ok();

        assertThat(
                        desk.rows(
                                "SELECT id, coalesce(note_free, 'none'), epoch(due)::BIGINT, epoch(seen)::BIGINT, price FROM orders ORDER BY 1"))
                .containsExactly("7|none|1772550000|1775178000|1.5", "8|last|null|null|2.0");
    }

    @Test
    void namesEveryKeyThatItLeavesAndNoSecret() {
        desk.write("load.yml", FULL);

        Outcome guessed = desk.run("guess", "load.yml", "--debug")
                .ok(
                        "Set orders.password in application.properties to what in.password holds",
                        "orders.proxyPassword",
                        "hostKey",
                        "warehouse.token");

        assertThat(guessed.text()).doesNotContain("hush", "***");
        assertThat(lines(guessed))
                .contains(
                        "uri: \"inbox:sftp://acme@127.0.0.1:2222/~/outbound/orders_*{.csv,.csv.gz}\"",
                        "password: \"RAW({{orders.password}})\"",
                        "privateKey: \"RAW({{orders.privateKey}})\"",
                        "passphrase: \"RAW({{orders.passphrase}})\"",
                        "proxy: \"socks5://127.0.0.1:1080\"",
                        "timeout: 60s",
                        "startAfter: orders_0101.csv",
                        "uri: lakeferry:prod.sales.orders",
                        "header: false",
                        "dateFormat: dd.MM.yyyy",
                        "timestampFormat: \"yyyyMMdd'T'HHmmss\"",
                        "b:string,",
                        "mode: append");
        for (String text : List.of(guessed.out(), guessed.err())) {
            assertThat(text.lines()
                            .filter(line -> line.contains("Not carried over: "))
                            .map(line -> line.split(": ", -1)[1]))
                    .containsExactly(
                            "exec.max_threads",
                            "in.total_file_count_limit",
                            "in.api_key",
                            "in.parser.comment_line_marker",
                            "in.parser.allow_optional_columns",
                            "in.parser.columns[1].format",
                            "in.parser.columns[1].timezone",
                            "in.parser.columns[2].format",
                            "filters[0].type",
                            "filters[0].salt",
                            "out.personal_access_token",
                            "out.after_load");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            user_directory_is_root: no ; mode: append              ; uri: "inbox:sftp://u@127.0.0.1/in/"
            incremental: false         ; mode: truncate_insert     ; mode: replace
            last_path: /in/a.csv       ; mode: replace             ; mode: replace_on_new_data
            port: 22                   ; mode: replace_on_new_data ; mode: replace_on_new_data
            port: 22                   ; time_column: seen         ; timeColumn: seen
            port: 22                   ; database: db, table: t    ; uri: lakeferry:db.t
            <<: {timeout: 5}           ; mode: append              ; timeout: 5s
            parser: {quote: null}      ; mode: append              ; quote: none
            """)
    void carriesOver(String in, String out, String line) {
        assertThat(lines(guess(in, out).ok())).contains(line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            path_match_pattern: /a/ ; in.path_match_pattern: the route takes every file
            incremental: false      ; in.incremental: each file loads once
            proxy: {type: stream}   ; in.proxy: only an HTTP or SOCKS proxy
            parser: {type: avro}    ; in.parser.type: there is no parser
            """)
    void saysWhatChanges(String in, String remark) {
        guess(in, "mode: append").ok("Not carried over: " + remark);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            port: hush                 ; mode: append ; line 1: in.port must be a whole number
            password: "hush            ; mode: append ; not YAML
            host: u:hush@h             ; mode: append ; in.host must be
            type: s3                   ; mode: append ; only sftp, file and delta_sharing
            port: 22                   ; mode: merge  ; --set key=
            port: 22                   ; mode: upsert ; --set mode=
            parser: {charset: Klingon} ; mode: append ; encoding=Klingon
            """)
    void refusesWhatItCannotWrite(String in, String out, String advice) {
        Outcome refused = guess(in, out).misused(advice);

        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).doesNotContain("hush");
    }

    @Test
    void theUsersOptionsWin() {
        assertThat(lines(guess(
                                "port: 22",
                                "mode: merge, table: t",
                                "--set",
                                "key=id",
                                "--set",
                                "schedule=@daily",
                                "--table",
                                "other")
                        .ok()))
                .contains("key: id", "schedule: \"@daily\"", "uri: lakeferry:other");
        guess("port: 22", "mode: append", "--set", "schedule=often").misused("schedule=often");
    }

    private Outcome guess(String in, String out, String... arguments) {
        desk.write(
                "seed.yml",
                "in: {type: sftp, host: 127.0.0.1, user: u, path_prefix: /in/, " + in + "}\nout: {" + out + "}\n");
        return desk.run(ArrayUtils.insert(0, arguments, "guess", "seed.yml"));
    }

    private static List<String> lines(Outcome guessed) {
        return guessed.out().lines().map(String::strip).toList();
    }
}
