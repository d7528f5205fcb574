package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Format;
import io.lakeferry.read.format.Records;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What formats other than delimited text rely on: typed cells, late columns and several members. */
class FormatTest {
    /** Cells are Java values. Only the first name is known before the rows are read. */
    private static final class Typed implements Records, Block {
        private final String name;
        private final List<String> names;
        private final Object[][] rows;
        private boolean given;

        Typed(String name, List<String> names, Object[]... rows) {
            this.name = name;
            this.names = names;
            this.rows = rows;
        }

        @Override
        public Block next() {
            Block block = given ? null : this;
            given = true;
            return block;
        }

        @Override
        public Cursor open() {
            Iterator<Integer> indexes = IntStream.range(0, rows.length).iterator();
            return row -> {
                boolean more = indexes.hasNext();
                if (more) {
                    int index = indexes.next();
                    row.begin(index + 1);
                    for (Object cell : rows[index]) {
                        row.add(
                                cell instanceof Number
                                        ? Row.Kind.NUMBER
                                        : cell instanceof String ? Row.Kind.STRING : Row.Kind.PLAIN,
                                cell.toString());
                    }
                }
                return more;
            };
        }

        @Override
        public int chars() {
            return 1;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public List<Field> fields() {
            return List.of(lateField(0));
        }

        @Override
        public Field lateField(int position) {
            return new Field(position, names.get(position));
        }

        @Override
        public Row heading() {
            return new Row();
        }

        @Override
        public String flaw(Row row) {
            return null;
        }

        @Override
        public List<String> notes() {
            return List.of();
        }

        @Override
        public Map<String, String> choices() {
            return Map.of();
        }
    }

    private static Object[] row(Object... cells) {
        return cells;
    }

    @Test
    void keepsTypedCellsAndLateColumns() {
        Format format = (name, in, members) -> members.accept(
                new Typed(name, List.of("n", "code", "day", "ok"), row(1.234), row(1.0E10, "12", "2026-01-02", true)));
        assertThat(Batch.with("decimalSeparator=comma").as(format).read("").table())
                .isEqualTo(
                        "n DECIMAL(18,3), code STRING, day DATE, ok BOOLEAN / 1.234|null|null|null / 10000000000|12|2026-01-02|true");
    }

    @Test
    void refusesTextThatHasNoUtf8Form() {
        Format format = (name, in, members) -> members.accept(new Typed(name, List.of("v"), row("a\uD800")));
        assertThat(Batch.with().as(format).read("").refusal()).contains("line 1, column v", "\\uD800");
    }

    private static Format archive(String... texts) {
        return (name, in, members) -> {
            for (int i = 0; i < texts.length; i++) {
                new TextFormat(new ReadOptions(), 64)
                        .read(
                                name + "!" + i,
                                new ByteArrayInputStream(texts[i].getBytes(StandardCharsets.UTF_8)),
                                members);
            }
        };
    }

    @Test
    void readsTheMembersOfAFileAsOne() {
        assertThat(Batch.with()
                        .as(archive("id,v\n1,a\n", "x,y,z\n", "v;id\nb;2,5\n"))
                        .read("")
                        .table())
                .isEqualTo("id DECIMAL(18,1), v STRING / 1|a / 2.5|b");
        assertThat(Batch.with()
                        .as(archive("id,v\n1,a\n", "id,w\n2,b\n"))
                        .read("")
                        .refusal())
                .startsWith("a.csv!1")
                .contains("differ");
        assertThat(Batch.with().as(archive("id,v\n1,a\n", "id,v\n2\n")).read("").refusal())
                .startsWith("a.csv!1, line 2");
    }
}
