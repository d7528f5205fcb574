package io.lakeferry.read.sheet;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Format;
import io.lakeferry.read.format.Grid;
import io.lakeferry.read.format.Row;
import io.lakeferry.read.format.RowBlocks;
import io.lakeferry.read.format.Shown;
import io.lakeferry.read.pack.Zip;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** An .xlsx workbook, of which one sheet is read. */
public final class Workbook {
    private final String name;
    private final Zip zip;
    private final List<Sheet> sheets = new ArrayList<>();
    private final SheetRows.Shared shared;

    private record Sheet(String name, boolean hidden, String path) {
        String shown() {
            return Shown.value(name) + (hidden ? " (hidden)" : "");
        }
    }

    /** A part's reference to another. */
    private record Link(String id, String type, String path) {}

    private Workbook(String name, Zip zip) throws IOException {
        this.name = name;
        this.zip = zip;
        String path = find(links(""), "officeDocument").orElse("");
        if (path.endsWith(".bin")) {
            throw new BadFile(name + " is a binary Excel workbook (.xlsb). Save it as .xlsx or CSV.");
        } else if (path.isEmpty() || path.startsWith("word/") || path.startsWith("ppt/")) {
            throw new BadFile(name + " is an Office document, but not a workbook. Ask for the data as .xlsx or CSV.");
        }
        List<Link> links = links(path);
        boolean from1904 = false;
        boolean uncalculated = false;
        try (Xml xml = Xml.open(name, zip, path)) {
            while (xml.next()) {
                from1904 |= xml.is("workbookPr") && xml.isSet("date1904");
                uncalculated |= xml.is("calcPr") && xml.isSet("fullCalcOnLoad");
                if (xml.is("sheet")) {
                    addSheet(xml, links);
                    xml.checkCount(sheets.size(), "sheets");
                }
            }
        }
        shared = new SheetRows.Shared(
                part(links, "sharedStrings", xml -> SharedStrings.read(name, xml), SharedStrings.NONE),
                part(links, "styles", NumberStyle::read, List.of()),
                new Numbers(from1904),
                uncalculated);
    }

    public static void read(String name, Zip zip, ReadOptions options, int blockChars, Format.Members members)
            throws IOException {
        Workbook book = new Workbook(name, zip);
        String wanted = options.sheet();
        Optional<Sheet> sheet = wanted != null ? Optional.of(book.named(wanted)) : book.onlyWithData(members);
        if (sheet.isEmpty()) {
            return;
        }
        Map<String, String> choices = new LinkedHashMap<>();
        choices.put("format", "xlsx");
        choices.put("sheet", sheet.get().name());
        try (Xml xml = Xml.open(name, zip, sheet.get().path())) {
            SheetRows rows = new SheetRows(name, xml, book.shared, Objects.requireNonNullElse(options.skipRows(), 0));
            members.accept(
                    new Grid(new Grid.Origin(name, 1, true, true, choices), new RowBlocks(rows, blockChars), options));
            if (rows.merges() > 0) {
                members.note(name + " has " + Shown.count(rows.merges(), "merged range")
                        + ". The value is in the first cell of each, and the others are NULL.");
            }
        }
    }

    private void addSheet(Xml xml, List<Link> links) {
        String id = xml.attribute("id");
        String title = Xml.unescaped(xml.attribute("name", ""));
        Link link = links.stream()
                .filter(other -> other.id().equals(id))
                .findFirst()
                .orElseThrow(() -> Xml.damaged(name, "it lacks the sheet " + Shown.value(title)));
        sheets.add(new Sheet(title, !xml.attribute("state", "visible").equals("visible"), link.path()));
    }

    /** A name comes before a number, since sheets are often named for a year or a month. */
    private Sheet named(String wanted) {
        int number = NumberUtils.toInt(wanted.strip());
        return sheets.stream()
                .filter(sheet -> sheet.name().equals(wanted))
                .findFirst()
                .or(() -> sheets.stream()
                        .filter(sheet -> sheet.name().strip().equalsIgnoreCase(wanted.strip()))
                        .findFirst())
                .or(() ->
                        number >= 1 && number <= sheets.size() ? Optional.of(sheets.get(number - 1)) : Optional.empty())
                .orElseThrow(() -> new BadFile(name + " has no sheet " + Shown.value(wanted) + ". Set sheet to one of "
                        + shown(sheets) + "."));
    }

    private Optional<Sheet> onlyWithData(Format.Members members) throws IOException {
        List<Sheet> filled = new ArrayList<>();
        for (Sheet sheet : sheets) {
            if (hasData(sheet)) {
                filled.add(sheet);
            }
        }
        List<Sheet> hidden = filled.stream().filter(Sheet::hidden).toList();
        if (!filled.isEmpty() && filled.size() - hidden.size() != 1) {
            throw new BadFile(name + " has data in " + (filled.size() == 1 ? "the sheet " : "the sheets ")
                    + shown(filled) + ". Set sheet to the one to load.");
        } else if (!hidden.isEmpty()) {
            members.note("Skipped in " + name + ": " + shown(hidden) + ". Set sheet to load a hidden sheet.");
        }
        return filled.stream().filter(sheet -> !sheet.hidden()).findFirst();
    }

    private boolean hasData(Sheet sheet) throws IOException {
        try (Xml xml = Xml.open(name, zip, sheet.path())) {
            SheetRows rows = new SheetRows(name, xml, shared, 0);
            Row row = new Row();
            while (rows.next(row)) {
                if (row.filledCells() > 0) {
                    return true;
                }
            }
            return false;
        }
    }

    private static String shown(List<Sheet> sheets) {
        return Shown.some(sheets.stream().map(Sheet::shown).toList());
    }

    private <T> T part(List<Link> links, String type, IOFunction<Xml, T> reader, T otherwise) throws IOException {
        // Some writers name a table of texts that they leave out.
        Optional<String> path = find(links, type).filter(found -> type.equals("styles") || zip.has(found));
        if (path.isEmpty()) {
            return otherwise;
        }
        try (Xml xml = Xml.open(name, zip, path.get())) {
            return reader.apply(xml);
        }
    }

    private List<Link> links(String part) throws IOException {
        String folder = part.substring(0, part.lastIndexOf('/') + 1);
        List<Link> links = new ArrayList<>();
        try (Xml xml = Xml.open(name, zip, folder + "_rels/" + part.substring(folder.length()) + ".rels")) {
            while (xml.next()) {
                if (xml.is("Relationship")) {
                    String target = xml.attribute("Target", "");
                    String path = target.startsWith("/") ? target.substring(1) : folder + target;
                    links.add(new Link(
                            xml.attribute("Id", ""),
                            StringUtils.substringAfterLast(xml.attribute("Type", ""), '/'),
                            Objects.requireNonNullElse(FilenameUtils.normalize(path, true), path)));
                    xml.checkCount(links.size(), "parts");
                }
            }
        }
        return links;
    }

    private static Optional<String> find(List<Link> links, String type) {
        return links.stream()
                .filter(link -> link.type().equals(type))
                .map(Link::path)
                .findFirst();
    }
}
