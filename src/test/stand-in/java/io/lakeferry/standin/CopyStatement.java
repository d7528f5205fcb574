package io.lakeferry.standin;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A parsed COPY INTO. Option names ignore case.
 *
 * @param positions the columns that take the file's fields in order; an empty list means all of them
 * @param previewRows present under VALIDATE
 */
record CopyStatement(
        List<String> table,
        Optional<List<String>> positions,
        Source source,
        String format,
        OptionalInt previewRows,
        List<String> files,
        Optional<String> pattern,
        Map<String, String> formatOptions,
        Map<String, String> copyOptions) {

    /** @param path the folder or file inside the container, without a slash at either end */
    record Source(List<String> select, String container, String host, String path, Optional<String> sas) {
        String uri(String blob) {
            return "abfss://" + container + "@" + host + "/" + blob;
        }

        String folder() {
            return path.isEmpty() ? "" : path + "/";
        }
    }

    boolean copyOption(String name) {
        return Boolean.parseBoolean(copyOptions.get(name));
    }

    boolean formatOption(String name, boolean fallback) {
        return Boolean.parseBoolean(formatOptions.getOrDefault(name, String.valueOf(fallback)));
    }
}
