package io.lakeferry.preview;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.FileResult;
import io.lakeferry.table.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a load into a new table would do. A value is a BigDecimal, a Boolean or a String, and null for NULL. Timestamps
 * are in UTC, and long text is cut and ends with three dots.
 *
 * @param groups the files that have rows, by their columns
 * @param withoutRows the names of files that have none
 * @param waiting the names of files that are still being written
 */
public record Preview(List<Group> groups, List<FailedFile> failed, List<String> withoutRows, List<String> waiting) {
    /** Whether this gives just that group's table: the same files, columns and values. */
    public boolean loadsAs(Group other) {
        return failed.isEmpty() && groups.size() == 1 && groups.get(0).outcome().equals(other.outcome());
    }

    /** With the columns named as in the files, as the load of a shared table names them. */
    public Preview withOwnNames() {
        List<Group> named = groups.stream()
                .map(group -> new Group(
                        group.files,
                        group.columns.stream().map(Profile::withOwnName).toList(),
                        group.firstRows,
                        group.choices,
                        group.warnings))
                .toList();
        return new Preview(named, failed, withoutRows, waiting);
    }

    /**
     * Files with the same columns, which would fill one table.
     *
     * @param choices what the values of all its files proved, as option name to value
     */
    public record Group(
            List<File> files,
            List<Profile> columns,
            List<List<@Nullable Object>> firstRows,
            Map<String, String> choices,
            List<String> warnings) {
        public long rows() {
            return files.stream().mapToLong(file -> file.result().rows()).sum();
        }

        private List<List<?>> outcome() {
            return List.of(
                    columns.stream().map(Profile::column).toList(),
                    files.stream().map(File::name).toList(),
                    files.stream().map(File::checksum).toList());
        }

        public long rejected() {
            return files.stream().mapToLong(file -> file.result().rejected()).sum();
        }
    }

    /**
     * A file that would load.
     *
     * @param rejects the first few bad rows that maxRejects allows
     * @param checksum of its rows as they would be staged
     */
    public record File(String name, long size, FileResult result, List<String> rejects, long checksum) {}

    public record FailedFile(String name, BadFile problem) {}

    /**
     * One column, over all rows.
     *
     * @param fields its names in the files
     * @param distinct without NULL; an estimate unless {@code exact}
     */
    public record Profile(
            Column column,
            List<String> fields,
            long nulls,
            long distinct,
            boolean exact,
            @Nullable Object minimum,
            @Nullable Object maximum) {
        private Profile withOwnName() {
            Column named =
                    new Column(fields.isEmpty() ? column.name() : fields.get(0), column.type(), column.nullable());
            return new Profile(named, fields, nulls, distinct, exact, minimum, maximum);
        }
    }
}
