package io.lakeferry.read.format;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Rows as people lay them out, in delimited text or a sheet: titles, a header, spacing and empty columns. */
public final class Grid implements Records {
    private final String name;
    private final boolean pointIsDecimal;
    private final boolean mayBeRagged;
    private final List<Field> fields = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, String> choices;
    private final Row header;
    private final Blocks body;
    private final int width;

    /** The width of rows that all end in more delimiters than the header does. */
    private final int paddedWidth;

    private final int namedWidth;

    /**
     * What the format knows about a grid.
     *
     * @param firstLine the first line that {@code skipRows} counts
     * @param mayBeRagged whether rows leave out their empty cells, as a sheet's do
     */
    public record Origin(
            String name, long firstLine, boolean pointIsDecimal, boolean mayBeRagged, Map<String, String> choices) {}

    /** Finds the header. The blocks start below the lines that {@code skipRows} counts. */
    public Grid(Origin origin, Blocks blocks, ReadOptions options) throws IOException {
        name = origin.name();
        pointIsDecimal = origin.pointIsDecimal();
        mayBeRagged = origin.mayBeRagged();
        choices = new LinkedHashMap<>(origin.choices());
        Head head = new Head(blocks, mayBeRagged);
        List<Row> rows = head.rows();
        int index = head.firstTableRow(options);
        boolean hasHeader = !rows.isEmpty() && !Boolean.FALSE.equals(options.header());
        Row first = rows.isEmpty() ? new Row() : rows.get(index);
        List<Row> data = rows.subList(hasHeader ? index + 1 : 0, rows.size());
        long skipped = Objects.requireNonNullElse(options.skipRows(), 0);
        header = hasHeader ? first : new Row();
        body = head.from(hasHeader ? first.line() + 1 : first.line());
        width = hasHeader || options.columns().isEmpty()
                ? head.width(first)
                : options.columns().size();
        if (skipped > 0) {
            notes.add("Skipped the first " + Shown.count(skipped, "line") + " (skipRows)"
                    + (rows.isEmpty() ? ", which leaves no row." : "."));
        }
        if (!rows.isEmpty()) {
            check(first, data, options);
            findFields(data, options.columns());
            noteDialect(options);
            noteSkipped(rows.subList(0, index), first.line() - 1 - index - skipped);
            if (index > 0) {
                choices.put("skipRows", Long.toString(first.line() - origin.firstLine()));
            }
            choices.put("header", Boolean.toString(hasHeader));
        }
        namedWidth = fields.isEmpty() ? 0 : fields.get(fields.size() - 1).position() + 1;
        paddedWidth = paddedWidth(data, width);
    }

    private static int paddedWidth(List<Row> data, int width) {
        boolean padded = data.size() > 1
                && data.stream().allMatch(row -> row.size() == data.get(0).size() && isEmptyFrom(row, width));
        return padded ? data.get(0).size() : width;
    }

    private void check(Row first, List<Row> data, ReadOptions options) {
        if (Math.max(first.size(), width) > Limits.COLUMNS) {
            throw BadFile.at(
                    name,
                    first.line(),
                    "the file has more than " + Limits.COLUMNS
                            + " columns, which is the limit. Check delimiter and the file's line ends.");
        }
        if (options.header() == null) {
            checkHeader(data, new HeaderCheck(options.valueRules()));
        }
        int given = options.columns().size();
        if (given > 0 && header.size() > 0 && (given > header.size() || !isEmptyFrom(header, given))) {
            throw BadFile.at(
                    name,
                    first.line(),
                    "the header has " + Shown.count(header.size(), "field") + ", but columns gives "
                            + Shown.count(given, "name") + ". Give one name for each field.");
        }
    }

    private void checkHeader(List<Row> data, HeaderCheck check) {
        if (check.looksLikeData(header, data)) {
            throw BadFile.at(
                    name,
                    header.line(),
                    Shown.value(header.sourceText())
                            + " looks like data, not like column names. Set header=false, with names in columns, or header=true if it is the header.");
        }
        HeaderCheck.Second second = check.second(header, data);
        if (second == HeaderCheck.Second.DATA) {
            return;
        }
        Row row = data.get(0);
        String doubt = Shown.value(row.sourceText())
                + " looks like the second row of a header. Leave out both with skipRows, and set header=false with names in columns; or set header=true if it is data.";
        if (second == HeaderCheck.Second.NAMES) {
            throw BadFile.at(name, row.line(), doubt);
        }
        notes.add("Read line " + row.line() + " as data, but " + doubt);
    }

    /** A column with neither name nor values is left out, until a later row fills it. */
    private void findFields(List<Row> data, List<String> given) {
        for (int i = 0; i < width; i++) {
            int position = i;
            String text = i < given.size() ? given.get(i) : header.trimmed(i);
            if (!text.isEmpty() || header.size() == 0 || data.stream().anyMatch(row -> row.isFilled(position))) {
                fields.add(new Field(i, text));
            }
        }
    }

    private void noteDialect(ReadOptions options) {
        if (header.size() > 1
                && header.text(1).startsWith(" ")
                && !options.valueRules().trim()) {
            notes.add("Text keeps the spaces that follow delimiters. Set trim=true to remove them.");
        }
        if (header.size() == 1
                && !mayBeRagged
                && options.delimiter() == null
                && StringUtils.containsAny(header.text(0), "~^:\u0001")) {
            notes.add("Read as one column, " + Shown.value(header.text(0)) + ". If the file has more, set delimiter.");
        }
    }

    private void noteSkipped(List<Row> titles, long otherLines) {
        for (Row title : titles) {
            notes.add("Skipped line " + title.line() + " as a title: " + Shown.value(title.sourceText()) + ".");
        }
        if (otherLines > 0) {
            notes.add("Skipped " + Shown.count(otherLines, "line") + " without data above the table.");
        }
    }

    @Override
    public @Nullable String flaw(Row row) {
        int size = row.size();
        boolean fits = mayBeRagged
                || size == 0
                || (size >= namedWidth && size <= width)
                || (size == paddedWidth && isEmptyFrom(row, width));
        if (!fits || size > Limits.COLUMNS) {
            return "the row has "
                    + (size > Limits.COLUMNS ? "more than " + Limits.COLUMNS + " fields" : Shown.count(size, "field"))
                    + " instead of " + width + ": " + Shown.value(row.sourceText())
                    + ". Check delimiter and quote, or leave out lines that are not data with skipRows or skipFooter.";
        }
        return repeatsHeader(row) ? "the row repeats the header. Split the file there." : null;
    }

    private boolean repeatsHeader(Row row) {
        // Files that were joined keep their byte-order marks, and a quote after one opens no field.
        if (row.length() > 0 && row.chars()[0] == '\uFEFF') {
            return header.size() > 0 && row.sourceText().substring(1).equals(header.sourceText());
        }
        return row.length() == header.length()
                && row.size() == header.size()
                && fields.size() > 1
                && Arrays.equals(row.chars(), 0, row.length(), header.chars(), 0, row.length())
                && IntStream.range(0, row.size()).allMatch(cell -> row.end(cell) == header.end(cell));
    }

    @Override
    public boolean isBlank(Row row) {
        for (int cell = 0; cell < row.size(); cell++) {
            Row.Kind kind = row.kind(cell);
            // In a table of one column, spaces are the row's value.
            if (kind == Row.Kind.QUOTED || (kind != Row.Kind.NULL && (fields.size() == 1 || row.isFilled(cell)))) {
                return false;
            }
        }
        return row.size() <= Limits.COLUMNS;
    }

    private static boolean isEmptyFrom(Row row, int first) {
        for (int cell = first; cell < row.size(); cell++) {
            if (row.isFilled(cell)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable Block next() throws IOException {
        return body.next();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Field lateField(int position) {
        return new Field(position, "");
    }

    @Override
    public Row heading() {
        return header;
    }

    @Override
    public boolean isGrid() {
        return true;
    }

    @Override
    public boolean pointIsDecimal() {
        return pointIsDecimal;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public Map<String, String> choices() {
        return choices;
    }
}
