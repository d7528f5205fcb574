package io.lakeferry.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Rows in aligned columns. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    TextTable(String... header) {
        widths = new int[header.length];
        add(header);
    }

    void add(String... cells) {
        List<String> row = new ArrayList<>();
        for (String cell : cells) {
            String shown = Terminal.harmless(
                    cell.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"));
            widths[row.size()] = Math.max(widths[row.size()], shown.length());
            row.add(shown);
        }
        rows.add(row);
    }

    int size() {
        return rows.size();
    }

    /** Gives the rows so far and forgets them. Later ones keep at least these widths. */
    String drain() {
        String text = toString();
        rows.clear();
        return text;
    }

    @Override
    public String toString() {
        return rows.stream().map(this::line).collect(Collectors.joining("\n"));
    }

    private String line(List<String> row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.size(); i++) {
            line.append(StringUtils.rightPad(row.get(i), widths[i] + 2));
        }
        return line.toString().stripTrailing();
    }
}
