package io.lakeferry.source.sharing.rows;

import static io.lakeferry.source.sharing.rows.Provider.at;
import static io.lakeferry.source.sharing.rows.Provider.sized;
import static io.lakeferry.source.sharing.rows.Schemas.field;
import static io.lakeferry.source.sharing.rows.Schemas.mapped;
import static io.lakeferry.source.sharing.rows.Schemas.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.source.Delivery.Part;
import io.lakeferry.source.Gap;
import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTest {
    @TempDir
    Path storage;

    @TempDir
    Path folder;

    private Provider provider;
    private FileAction file;
    private String checkpoint;

    @BeforeEach
    void loadVersionZero() {
        provider = new Provider(storage, field("n", "integer"));
        file = provider.file("f", "SELECT range::INT AS n FROM range(5)");
        checkpoint = provider.table().state().checkpoint();
        provider.calls.clear();
    }

    private Received changesUpTo(long version) {
        provider.version = version;
        return Received.of(provider.table().changesSince(checkpoint, folder, true));
    }

    private void assertGap(long version, String why) {
        assertThatThrownBy(() -> changesUpTo(version)).isInstanceOf(Gap.class).hasMessageContaining(why);
    }

    @Test
    void anUnchangedTableCostsOneRequest() {
        SharedTable table = provider.table();

        assertThat(table.state().checkpoint()).isEqualTo(checkpoint);
        assertThat(Received.of(table.changesSince(checkpoint, folder, true)).parts())
                .isEmpty();
        assertThat(provider.calls).containsExactly("metadata");
        assertThat(table.address()).isEqualTo("delta-sharing:share.schema.table");
    }

    @Test
    void aStoredCheckpointKeepsItsForm() {
        assertThat(checkpoint).isEqualTo("version 0 of one, schema c967d6adf05b5493");
    }

    @Test
    void aSnapshotNamesItsOwnVersion() {
        SharedTable table = provider.table();
        assertThat(table.state().checkpoint()).isEqualTo(checkpoint);
        provider.version = 7;

        assertThat(Received.of(table.snapshot(folder)).state().checkpoint()).startsWith("version 7 of one");
    }

    @Test
    void viewsAndFullRefreshesAreNotVersioned() {
        assertThat(provider.table().state().isVersioned()).isTrue();
        provider.fullRefresh = true;
        assertThat(provider.table().state().isVersioned()).isFalse();
        provider.fullRefresh = false;
        provider.versioned = false;
        assertThat(provider.table().state().isVersioned()).isFalse();
        assertGap(0, "view");
    }

    @Test
    void skipsFilesThatCameAndWentAndCompactions() {
        FileAction passing = provider.file("passing", "SELECT 8 AS n");
        provider.history.addAll(List.of(
                at(1, Kind.ADD, passing),
                at(2, Kind.REMOVE, passing),
                at(2, Kind.REMOVE, file, 0, 1, 2),
                at(2, Kind.ADD, provider.file("new", "SELECT 9 AS n")),
                new FileAction(Kind.ADD, "compacted", 1, Map.of(), null, 3, false, null)));

        Received changes = changesUpTo(3);
        assertThat(changes.removed()).containsExactly("3", "4");
        assertThat(changes.added()).containsExactly("9");
        assertThat(provider.downloads).containsExactlyInAnyOrder("f", "new");
    }

    @Test
    void swappedVectorsGiveOnlyTheirDifference() {
        Random random = new Random(5);
        long[] first = {0, 3};
        long[] last = first;
        for (int version = 1; version <= 12; version++) {
            provider.history.add(at(version, Kind.REMOVE, file, last));
            last = LongStream.range(0, 5).filter(row -> random.nextBoolean()).toArray();
            provider.history.add(0, at(version, Kind.ADD, file, last));
            provider.downloads.clear();

            Received changes = changesUpTo(version);
            assertThat(changes.removed()).isEqualTo(without(last, first));
            assertThat(changes.added()).isEqualTo(without(first, last));
            assertThat(provider.downloads).hasSize(Arrays.equals(first, last) ? 0 : 1);
        }
    }

    private static List<String> without(long[] rows, long[] others) {
        return Arrays.stream(rows)
                .filter(row -> Arrays.binarySearch(others, row) < 0)
                .mapToObj(Long::toString)
                .toList();
    }

    @Test
    void takesChangeFilesInPlaceOfTheFilesOfTheirVersion() {
        provider.configuration.put("delta.enableChangeDataFeed", "true");
        FileAction rewritten = provider.file("rewritten", "SELECT 7 AS n");
        FileAction changed = provider.file(
                "changed",
                "FROM (VALUES (1, 'update_preimage'), (7, 'update_postimage'), (2, 'delete'), (8, 'insert')) t(n, _change_type)");
        provider.feed.addAll(List.of(
                at(1, Kind.REMOVE, file),
                at(1, Kind.ADD, rewritten),
                at(1, Kind.CDC, changed),
                at(2, Kind.REMOVE, rewritten)));

        Received changes = changesUpTo(2);
        assertThat(changes.removed()).containsExactly("1", "2", "7");
        assertThat(changes.added()).containsExactly("7", "8");
        assertThat(provider.downloads).containsExactlyInAnyOrder("changed", "rewritten");
        assertThat(changes.parts().stream().mapToLong(Part::sourceBytes).sum())
                .isEqualTo(changed.size() + rewritten.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"'upsert' AS _change_type", "NULL::VARCHAR AS _change_type", "'insert' AS other"})
    void refusesAChangeOfUnknownKind(String kind) {
        provider.configuration.put("delta.enableChangeDataFeed", "true");
        provider.feed.add(at(1, Kind.CDC, provider.file("changed", "SELECT 1 AS n, " + kind)));

        assertThatThrownBy(() -> changesUpTo(1)).hasMessageContainingAll("damaged", "_change_type");
    }

    @Test
    void turnsToHistoryWhereTheFeedWasOff() {
        provider.configuration.put("delta.enableChangeDataFeed", "true");
        provider.sharesFeed = false;
        provider.history.add(at(1, Kind.ADD, file));

        assertThat(changesUpTo(1).added()).hasSize(5);
        provider.sharesHistory = false;
        assertGap(1, "shares no history from version 1");
    }

    @Test
    void anotherTableIsAGap() {
        provider.version = 5;
        checkpoint = provider.table().state().checkpoint();
        assertGap(4, "is at version 4");
        provider.id = "two";
        assertGap(5, "anew");
    }

    @Test
    void aVacuumedFileIsAGap() throws IOException {
        provider.history.add(at(1, Kind.REMOVE, file));
        Files.delete(storage.resolve("f"));

        assertGap(1, "VACUUM");
    }

    @Test
    void followsNewColumnsAndWiderTypes() {
        provider.endOfSchema();
        provider.schema = struct(field("n", "long"), field("s", "string"));
        provider.history.add(at(1, Kind.REMOVE, file, 0, 1, 2, 3));

        assertThat(changesUpTo(1).removed()).containsExactly("4|NULL");
    }

    @Test
    void theSameColumnUnderAnotherPhysicalNameIsAGap() {
        provider.endOfSchema();
        provider.schema = struct(mapped("n", "integer", "col-2", 2));
        provider.configuration.put("delta.columnMapping.mode", "name");

        assertGap(1, "columns or partitioning changed");
    }

    @Test
    void aPartitioningThatCameAndWentIsAGap() {
        provider.endOfSchema();
        provider.partitionColumns = List.of("n");
        provider.endOfSchema();
        provider.partitionColumns = List.of();

        assertGap(2, "columns or partitioning changed");
        assertThat(provider.calls).containsExactly("metadata", "history", "close");
    }

    @Test
    void aRemovalWithoutItsPartitionIsAGap() {
        provider.schema = struct(field("n", "integer"), field("p", "string"));
        provider.partitionColumns = List.of("p");
        checkpoint = provider.table().state().checkpoint();
        provider.history.add(at(1, Kind.REMOVE, sized(file, -1, null)));

        assertGap(1, "which partition");
    }

    @Test
    void changesLargerThanTheTableAreAGap() {
        FileAction large = sized(file, 2 * Changes.SMALL_BYTES, 5L);
        FileAction other = sized(provider.file("other", "SELECT 9 AS n"), large.size(), 1L);
        provider.history.addAll(List.of(at(1, Kind.REMOVE, large), at(1, Kind.ADD, other)));
        provider.live.add(other);
        assertGap(1, "larger than the whole table");

        provider.live.add(other);
        assertThat(changesUpTo(1).added()).containsExactly("9");
    }
}
