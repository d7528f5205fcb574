package io.lakeferry.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a workbook part by part, so that a test says exactly what is stored. */
final class Book {
    /** Cell styles. */
    static final int DATE = 1;

    static final int DATE_TIME = 2;
    static final int TIME = 3;
    static final int DURATION = 4;
    static final int CUSTOM = 5;

    private static final String LINK =
            "<Relationship Id='%s' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s' Target='%s'/>";

    private final List<Object> parts = new ArrayList<>();
    private final StringBuilder sheets = new StringBuilder();
    private final StringBuilder links = new StringBuilder();
    private String settings = "";
    private String strings = "";
    private String customFormat = "General";

    static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    static String number(Object stored) {
        return styled(0, stored);
    }

    static String styled(int style, Object stored) {
        return "<c s='" + style + "'><v>" + stored + "</v></c>";
    }

    static String row(String... cells) {
        return "<row>" + String.join("", cells) + "</row>";
    }

    /** One sheet with the column v. */
    static Book column(String... cells) {
        return new Book()
                .sheet("S", row(text("v")), Stream.of(cells).map(Book::row).collect(Collectors.joining()));
    }

    /** A name that starts with _ is hidden. */
    Book sheet(String name, String... rows) {
        String id = "s" + parts.size();
        sheets.append("<sheet name='" + name + "' r:id='" + id + (name.startsWith("_") ? "' state='hidden'/>" : "'/>"));
        links.append(String.format(LINK, id, "worksheet", "worksheets/" + id + ".xml"));
        parts.add("xl/worksheets/" + id + ".xml");
        parts.add("<worksheet><sheetData>" + String.join("", rows) + "</sheetData></worksheet>");
        return this;
    }

    Book settings(String xml) {
        settings = xml;
        return this;
    }

    Book strings(String items) {
        strings = items;
        return this;
    }

    Book customFormat(String code) {
        customFormat = code;
        return this;
    }

    /** Paths and contents, in turn. */
    Object[] parts() {
        String styles = IntStream.of(0, 14, 22, 21, 46, 164)
                .mapToObj(id -> "<xf numFmtId='" + id + "'/>")
                .collect(Collectors.joining());
        return Stream.concat(
                        Stream.of(
                                "[Content_Types].xml",
                                "<Types/>",
                                "_rels/.rels",
                                "<Relationships>" + String.format(LINK, "w", "officeDocument", "xl/workbook.xml")
                                        + "</Relationships>",
                                "xl/_rels/workbook.xml.rels",
                                "<Relationships>" + links + String.format(LINK, "y", "styles", "/xl/styles.xml")
                                        + String.format(LINK, "t", "sharedStrings", "sharedStrings.xml")
                                        + "</Relationships>",
                                "xl/workbook.xml",
                                "<workbook xmlns:r='r'>" + settings + "<sheets>" + sheets + "</sheets></workbook>",
                                "xl/styles.xml",
                                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='" + customFormat
                                        + "'/></numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs>"
                                        + styles + "</cellXfs></styleSheet>",
                                "xl/sharedStrings.xml",
                                "<sst>" + strings + "</sst>"),
                        parts.stream())
                .toArray();
    }

    byte[] bytes() throws IOException {
        return Packing.archive("zip", parts());
    }

    Batch read(String... options) throws IOException {
        return Batch.with(options).named("xlsx").readBytes(bytes());
    }
}
