package io.lakeferry.source.sharing.rows;

import static io.lakeferry.source.sharing.rows.Schemas.array;
import static io.lakeferry.source.sharing.rows.Schemas.field;
import static io.lakeferry.source.sharing.rows.Schemas.map;
import static io.lakeferry.source.sharing.rows.Schemas.struct;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.source.Delivery.Constant;
import io.lakeferry.source.Delivery.Field;
import io.lakeferry.source.Delivery.Part;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import io.lakeferry.table.Column;
import io.lakeferry.testing.StandIn;
import io.lakeferry.testing.StandInSession;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark writes the files, and reads the parts. */
class SparkFilesIT {
    @TempDir
    Path storage;

    @TempDir
    Path folder;

    private StandInSession spark;

    @BeforeEach
    void connect() throws SQLException {
        spark = StandInSession.open(StandIn.Protocol.THRIFT);
    }

    @AfterEach
    void disconnect() throws SQLException {
        spark.close();
    }

    /** A file of the row, twice. */
    private FileAction write(String row, String... settings) throws SQLException {
        for (String setting : settings) {
            spark.rows("SET spark.sql." + setting);
        }
        spark.update("INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT %s FROM range(0, 2, 1, 1)"
                .formatted(storage.resolve("out").toUri(), row));
        spark.rows("SET spark.sql.session.timeZone=UTC");
        String name = storage.resolve("out").toFile().list((unused, file) -> file.endsWith(".parquet"))[0];
        return new FileAction(Kind.ADD, "out/" + name, 1, Map.of(), 2L, 0, true, null);
    }

    /** Both warehouses read one and the same row, with and without a vector. Gives the delivery without. */
    private Received assertReads(Provider provider, FileAction file, String json) throws SQLException {
        provider.live.add(file);
        Received whole = Received.of(provider.table().snapshot(folder));
        provider.live.set(0, Provider.at(0, Kind.ADD, file, 0));
        Received half = Received.of(provider.table().snapshot(folder));

        assertThat(bySpark(whole)).containsExactly(json, json);
        assertThat(bySpark(half)).containsExactly(json);
        assertThat(whole.added()).containsOnly(half.added().get(0));
        return whole;
    }

    private List<String> bySpark(Received received) throws SQLException {
        Part part = received.parts().get(0);
        List<Column> columns = received.state().columns();
        return spark.rows(IntStream.range(0, columns.size())
                .mapToObj(i -> "CAST(%s AS %s) AS %s"
                        .formatted(
                                part.values().get(i) instanceof Field field
                                        ? field.name()
                                        : "'" + ((Constant) part.values().get(i)).text() + "'",
                                columns.get(i).type(),
                                columns.get(i).name()))
                .collect(Collectors.joining(
                        ", ",
                        "SELECT to_json(struct(",
                        ")) FROM parquet.`" + part.file().toUri() + "`")));
    }

    @Test
    void readsOldListLayoutsAndInt96() throws SQLException {
        Provider provider = new Provider(
                storage,
                field("a", array("integer")),
                field("b", array(array("integer"))),
                field("d", array(struct(field("x", "integer")))),
                field("m", map("string", "timestamp")),
                field("t", "timestamp"),
                field("p", "timestamp"),
                field("f", "float"));
        provider.partitionColumns = List.of("p", "f");
        FileAction file = write("""
                array(1, 2) a, array(array(3), array(4, 5)) b,
                array(named_struct('x', 7), NULL) d, map('k', TIMESTAMP '0001-01-01 00:00:00Z') m,
                TIMESTAMP '9999-12-31 23:59:59.999Z' t""", "parquet.writeLegacyFormat=true", "parquet.outputTimestampType=INT96");

        Received whole = assertReads(provider, Provider.in(file, Map.of("p", "2024-01-01 10:00:00", "f", "-inf")), """
                {"a":[1,2],"b":[[3],[4,5]],"d":[{"x":7},null],"m":{"k":"0001-01-01T00:00:00.000Z"},\
                "t":"9999-12-31T23:59:59.999Z","p":"2024-01-01T10:00:00.000Z","f":"-Infinity"}""");

        assertThat(whole.isUntouched()).isTrue();
    }

    @Test
    void readsAnOldListOfStructsWithOneField() throws SQLException {
        Provider provider = new Provider(
                storage,
                field("a", array(struct(field("x", "integer")))),
                field("b", array(struct(field("x", struct(field("x", array("integer"))))))));
        FileAction file = write(
                "array(named_struct('x', 6)) a, array(named_struct('x', named_struct('x', array(7)))) b",
                "parquet.writeLegacyFormat=true");

        assertReads(provider, file, "{\"a\":[{\"x\":6}],\"b\":[{\"x\":{\"x\":[7]}}]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS"})
    void readsTheOldCalendarAsItsWriterMeantIt(String timestamps) throws SQLException {
        Provider provider = new Provider(
                storage, field("d", array("date")), field("t", array("timestamp")), field("n", "timestamp_ntz"));
        FileAction file = write(
                """
                array(DATE '0001-01-01', DATE '1500-03-01') d,
                array(TIMESTAMP '1000-01-01 00:00:00.001Z', TIMESTAMP '1850-06-01 12:00:00Z') t,
                TIMESTAMP_NTZ '1000-01-01 00:00:00' n""",
                "session.timeZone=America/Los_Angeles",
                "parquet.outputTimestampType=" + timestamps,
                "parquet.datetimeRebaseModeInWrite=LEGACY",
                "parquet.int96RebaseModeInWrite=LEGACY");

        assertReads(provider, file, """
                {"d":["0001-01-01","1500-03-01"],"t":["1000-01-01T00:00:00.001Z","1850-06-01T12:00:00.000Z"],\
                "n":"1000-01-01T00:00:00.000"}""");
    }

    @Test
    void readsVariants() throws SQLException {
        Provider provider = new Provider(storage, field("v", "variant"), field("w", array("variant")));
        FileAction file = write(
                "parse_json('{\"a\":[12345678901234567890.5,null]}') v, array(parse_json('true'), NULL) w",
                "variant.writeShredding.enabled=false");

        assertReads(provider, file, """
                {"v":"{\\"a\\":[12345678901234567890.5,null]}","w":["true",null]}""");
    }
}
