package io.lakeferry.cli;

import io.lakeferry.preview.Preview;
import io.lakeferry.preview.Visible;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A preview for programs. */
final class PreviewJson {
    private PreviewJson() {}

    static String text(Preview preview) {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("groups", preview.groups().stream().map(PreviewJson::group).toList());
        all.put("failed", preview.failed().stream().map(PreviewJson::failed).toList());
        all.put("withoutRows", preview.withoutRows());
        all.put("waiting", preview.waiting());
        return Visible.text(Json.text(all));
    }

    private static Map<String, Object> group(Preview.Group group) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("rows", group.rows());
        fields.put("rejected", group.rejected());
        fields.put("choices", group.choices());
        fields.put("files", group.files().stream().map(PreviewJson::file).toList());
        fields.put("columns", group.columns().stream().map(PreviewJson::column).toList());
        fields.put("firstRows", group.firstRows());
        fields.put("warnings", group.warnings());
        return fields;
    }

    private static Map<String, Object> file(Preview.File file) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("file", file.name());
        fields.put("bytes", file.size());
        fields.put("rows", file.result().rows());
        fields.put("rejected", file.result().rejected());
        fields.put("choices", file.result().choices());
        fields.put("notes", file.result().notes());
        fields.put("badRows", file.rejects());
        return fields;
    }

    private static Map<String, @Nullable Object> column(Preview.Profile profile) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", profile.column().name());
        fields.put("inFile", profile.fields());
        fields.put("type", profile.column().type().name());
        fields.put("nulls", profile.nulls());
        fields.put("distinct", profile.distinct());
        fields.put("distinctIsExact", profile.exact());
        fields.put("minimum", profile.minimum());
        fields.put("maximum", profile.maximum());
        return fields;
    }

    private static Map<String, Object> failed(Preview.FailedFile file) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("file", file.name());
        fields.put("error", String.valueOf(file.problem().getMessage()));
        fields.put("badRows", file.problem().badRows());
        return fields;
    }
}
