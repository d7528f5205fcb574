package io.lakeferry.read.format;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record's cells, side by side in one array. It is filled again and again, so that reading makes no strings. */
public final class Row {
    /** What the format knows about a cell. Typed dates and booleans are given as PLAIN, in ISO form or as true and false. */
    public enum Kind {
        NULL,
        /** Text that may spell any value. */
        PLAIN,
        /** The same, but it stays empty text when nothing is left of it. */
        QUOTED,
        /** Text in a format that has numbers and booleans of its own, and so is not guessed to be one. */
        STRING,
        /** A number with a decimal point and no grouping, and perhaps an exponent. */
        NUMBER,
        /** A value that cannot be loaded, such as a workbook's #DIV/0!. */
        ERROR
    }

    /** Gives the text of a block's records, for the rejects table. */
    @FunctionalInterface
    public interface Source {
        String text(int record);
    }

    private char[] chars;
    private int[] ends;
    private Kind[] kinds;
    private int size;
    private int length;
    private long line;
    private long number;
    private @Nullable Source source;
    private int record;
    private int sourceChars;
    private @Nullable String flaw;
    private @Nullable Row newKeys;

    public Row() {
        this(64, 16);
    }

    /** A copy that takes no more room than it needs. */
    Row(Row other) {
        this(other.length, Math.max(1, other.size));
        become(other);
    }

    private Row(int charCount, int cellCount) {
        chars = new char[charCount];
        ends = new int[cellCount];
        kinds = new Kind[cellCount];
    }

    public void become(Row other) {
        if (chars.length < other.length) {
            chars = new char[other.length];
        }
        if (ends.length < other.size) {
            ends = new int[other.size];
            kinds = new Kind[other.size];
        }
        System.arraycopy(other.chars, 0, chars, 0, other.length);
        System.arraycopy(other.ends, 0, ends, 0, other.size);
        System.arraycopy(other.kinds, 0, kinds, 0, other.size);
        size = other.size;
        length = other.length;
        line = other.line;
        number = other.number;
        source = other.source;
        record = other.record;
        sourceChars = other.sourceChars;
        flaw = other.flaw;
        newKeys = other.newKeys;
    }

    /** Empties the row for the record that starts on this line. */
    public void begin(long startLine) {
        line = startLine;
        number = startLine;
        size = 0;
        length = 0;
        source = null;
        sourceChars = 0;
        flaw = null;
        newKeys = null;
    }

    /** Marks a record that the format could not divide into cells. */
    public void flaw(@Nullable String problem) {
        flaw = problem;
    }

    public @Nullable String flaw() {
        return flaw;
    }

    /** Where records name their own cells: the names that this one is the first to use. They go into the digest. */
    public void newKeys(@Nullable Row names) {
        newKeys = names;
    }

    public @Nullable Row newKeys() {
        return newKeys;
    }

    public void source(Source texts, int index) {
        source = texts;
        record = index;
    }

    public void source(String text) {
        source = unused -> text;
        sourceChars = text.length();
    }

    /** The size of a source text that the row holds by itself. */
    int sourceChars() {
        return sourceChars;
    }

    /** Cells beyond one more than the column limit are dropped: the row is already too wide to load. */
    public void add(Kind kind, char[] from, int offset, int count) {
        if (size == ends.length) {
            if (size > Limits.COLUMNS) {
                return;
            }
            ends = Arrays.copyOf(ends, Math.min(size * 2, Limits.COLUMNS + 1));
            kinds = Arrays.copyOf(kinds, ends.length);
        }
        if (chars.length - length < count) {
            chars = Arrays.copyOf(chars, Math.max(length + count, chars.length * 2));
        }
        System.arraycopy(from, offset, chars, length, count);
        length += count;
        kinds[size] = kind;
        ends[size++] = length;
    }

    /** Text with half a surrogate pair has no UTF-8 form, and becomes an error cell. */
    public void add(Kind kind, String text) {
        addUnchecked(kind, text.toCharArray(), 0, text.length());
    }

    /** As {@link #add(Kind, String)}, for characters that no decoder has checked. */
    public void addUnchecked(Kind kind, char[] from, int offset, int count) {
        boolean broken = false;
        for (int i = offset; i < offset + count && !broken; i++) {
            if (Character.isSurrogate(from[i])) {
                broken = i + 1 == offset + count || !Character.isSurrogatePair(from[i], from[i + 1]);
                i++;
            }
        }
        add(broken ? Kind.ERROR : kind, from, offset, count);
    }

    public void add(Row other, int cell) {
        add(other.kinds[cell], other.chars, other.start(cell), other.end(cell) - other.start(cell));
    }

    public void addNull() {
        add(Kind.NULL, chars, 0, 0);
    }

    public long line() {
        return line;
    }

    public void line(long startLine) {
        line = startLine;
    }

    /** Grows from each of a table's rows to the next. It is the line, unless rows can share one. */
    public long number() {
        return number;
    }

    public void number(long place) {
        number = place;
    }

    public int size() {
        return size;
    }

    /** The characters of all cells together. */
    public int length() {
        return length;
    }

    public char[] chars() {
        return chars;
    }

    /** A cell past the row's end is NULL. */
    public Kind kind(int cell) {
        return cell < size ? kinds[cell] : Kind.NULL;
    }

    public int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    public int end(int cell) {
        return ends[cell];
    }

    public String text(int cell) {
        return cell < size ? new String(chars, start(cell), end(cell) - start(cell)) : "";
    }

    /** Where the cell starts without its leading spaces. */
    public int trimmedStart(int cell) {
        int at = start(cell);
        int end = ends[cell];
        while (at < end && isSpace(chars[at])) {
            at++;
        }
        return at;
    }

    /** Where the cell ends without its trailing spaces, given its trimmed start. */
    public int trimmedEnd(int cell, int trimmedStart) {
        int at = ends[cell];
        while (at > trimmedStart && isSpace(chars[at - 1])) {
            at--;
        }
        return at;
    }

    public String trimmed(int cell) {
        if (cell >= size) {
            return "";
        }
        int from = trimmedStart(cell);
        return new String(chars, from, trimmedEnd(cell, from) - from);
    }

    /** Whether the cell holds more than spaces. */
    public boolean isFilled(int cell) {
        return cell < size && trimmedStart(cell) < ends[cell];
    }

    public int filledCells() {
        int filled = 0;
        for (int cell = 0; cell < size; cell++) {
            filled += isFilled(cell) ? 1 : 0;
        }
        return filled;
    }

    /** The record as the file has it, or its cells with commas between them. */
    public String sourceText() {
        return source != null
                ? source.text(record)
                : IntStream.range(0, size).mapToObj(this::text).collect(Collectors.joining(","));
    }

    private static boolean isSpace(char c) {
        return c <= ' ' ? c == ' ' || c == '\t' : c == '\u00A0';
    }
}
