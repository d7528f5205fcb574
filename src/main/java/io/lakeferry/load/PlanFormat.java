package io.lakeferry.load;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.warehouse.Copy;
import io.lakeferry.warehouse.Transfer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.camel.util.json.DeserializationException;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.jspecify.annotations.Nullable;

/** The part of a manifest that history has no need of, as JSON. */
record PlanFormat(JsonObject json) {
    static String write(Manifest manifest) {
        Draft draft = manifest.draft();
        JsonObject plan = new JsonObject();
        plan.put("shipments", draft.shipments().stream().map(PlanFormat::of).toList());
        plan.put("columns", of(draft.columns()));
        plan.put("lineage", manifest.lineage().stream().map(Lineage::name).toList());
        plan.put("alters", manifest.alters());
        plan.put("versionBefore", manifest.versionBefore());
        plan.put("inScratch", draft.isInScratch());
        if (draft.rule() instanceof Transfer.Merge merge) {
            plan.put("rule", "merge");
            plan.put("key", merge.key());
            plan.put("orderBy", merge.orderBy());
            if (merge.deletion() != null) {
                plan.put("deleteWhen", of(List.of(merge.deletion().column())));
                plan.put("deleteValue", merge.deletion().value());
            }
        } else if (draft.rule() instanceof Transfer.OverwriteFiles files) {
            plan.put("rule", "overwriteFiles");
            plan.put("addresses", files.addresses());
        } else if (draft.rule() != null) {
            plan.put("rule", draft.rule() instanceof Transfer.Recount ? "recount" : "overwrite");
        }
        return plan.toJson();
    }

    private static JsonObject of(Shipment shipment) {
        Cargo cargo = shipment.cargo();
        JsonObject json = new JsonObject();
        json.put("files", shipment.files().size());
        json.put("parts", cargo.parts());
        json.put("rejectParts", cargo.rejectParts());
        json.put("columns", of(cargo.columns()));
        json.put("parquetFields", cargo.parquetFields());
        Copy.AsGiven asGiven = cargo.asGiven();
        if (asGiven != null) {
            json.put("fileFormat", asGiven.fileFormat());
            json.put("formatOptions", asGiven.formatOptions());
            json.put("copyOptions", asGiven.copyOptions());
            json.put("inPlace", asGiven.inPlace());
        }
        return json;
    }

    private static List<List<String>> of(List<Column> columns) {
        return columns.stream()
                .map(column -> List.of(column.name(), column.type().name()))
                .toList();
    }

    static PlanFormat parse(String text) throws DeserializationException {
        return new PlanFormat((JsonObject) Jsoner.deserialize(text));
    }

    /** Throws unless these are all the files of the batch. */
    List<Shipment> shipments(List<Manifest.File> files) {
        List<Shipment> shipments = new ArrayList<>();
        int taken = 0;
        for (JsonObject stored : json.<Collection<JsonObject>>getCollection("shipments")) {
            int end = taken + stored.getInteger("files");
            shipments.add(new Shipment(files.subList(taken, end), new PlanFormat(stored).cargo()));
            taken = end;
        }
        Objects.checkIndex(files.size() - 1, taken);
        return shipments;
    }

    List<Column> columns() {
        return columns("columns");
    }

    List<Lineage> lineage() {
        return texts("lineage").stream().map(Lineage::valueOf).toList();
    }

    boolean alters() {
        return json.getBoolean("alters");
    }

    long versionBefore() {
        return json.getLong("versionBefore");
    }

    boolean isInScratch() {
        return json.getBoolean("inScratch");
    }

    Transfer.@Nullable Rule rule() {
        if (!json.containsKey("rule")) {
            return null;
        }
        return switch (json.getString("rule")) {
            case "merge" -> merge();
            case "overwriteFiles" -> new Transfer.OverwriteFiles(texts("addresses"));
            case "overwrite" -> new Transfer.Overwrite();
            case "recount" -> new Transfer.Recount();
            default -> throw new IllegalArgumentException("not a rule");
        };
    }

    private Transfer.Merge merge() {
        Transfer.Deletion deletion = json.containsKey("deleteWhen")
                ? new Transfer.Deletion(columns("deleteWhen").get(0), json.getString("deleteValue"))
                : null;
        return new Transfer.Merge(texts("key"), json.getString("orderBy"), deletion);
    }

    private Cargo cargo() {
        Copy.AsGiven asGiven = json.containsKey("fileFormat")
                ? new Copy.AsGiven(
                        keyword(json.getString("fileFormat")),
                        options("formatOptions"),
                        options("copyOptions"),
                        json.getBoolean("inPlace"))
                : null;
        return new Cargo(texts("parts"), texts("rejectParts"), columns(), asGiven, texts("parquetFields"));
    }

    private List<Column> columns(String key) {
        return json.<Collection<List<String>>>getCollection(key).stream()
                .map(pair -> new Column(pair.get(0), type(pair.get(1))))
                .toList();
    }

    private static ColumnType type(String text) {
        ColumnType type = ColumnType.parse(text);
        return type.isKnown() ? type : ColumnType.other(keyword(text));
    }

    /** These enter SQL unquoted, and the right to write to the stage must not be the right to run SQL. */
    private static String keyword(String text) {
        if (!text.matches("\\w+(\\([\\d,]+\\))?")) {
            throw new IllegalArgumentException("not a type or format");
        }
        return text;
    }

    private List<String> texts(String key) {
        return List.copyOf(json.<Collection<String>>getCollection(key));
    }

    private Map<String, String> options(String key) {
        return new TreeMap<>(json.<Map<String, String>>getMap(key));
    }
}
