package io.lakeferry.source.sharing.rows;

import io.lakeferry.source.sharing.client.FileAction;
import io.lakeferry.source.sharing.client.FileAction.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One download, and what it does to the table.
 *
 * @param file an addition, a removal or a change file
 * @param replaced for an addition, the removal of the same file with another deletion vector
 */
record FileChange(FileAction file, @Nullable FileAction replaced) {
    static List<FileChange> ofSnapshot(List<FileAction> files) {
        return files.stream().map(file -> new FileChange(file, null)).toList();
    }

    /** The fewest downloads whose rows, added up, equal those of these versions. */
    static List<FileChange> ofVersions(List<FileAction> actions) {
        Set<Long> withFeed = actions.stream()
                .filter(action -> action.kind() == Kind.CDC)
                .map(FileAction::version)
                .collect(Collectors.toSet());
        List<FileChange> changes = new ArrayList<>();
        Map<String, List<FileAction>> byFile = new LinkedHashMap<>();
        for (FileAction action : actions) {
            if (action.kind() == Kind.CDC) {
                changes.add(new FileChange(action, null));
            } else if (action.dataChange() && !withFeed.contains(action.version())) {
                byFile.computeIfAbsent(action.id(), id -> new ArrayList<>()).add(action);
            }
        }
        byFile.values().forEach(ofOneFile -> changes.addAll(net(ofOneFile)));
        return changes;
    }

    /** A sum has no order, so any removal of the file may be set against any of its additions. */
    private static List<FileChange> net(List<FileAction> actions) {
        List<FileAction> removals = actions.stream()
                .filter(action -> action.kind() == Kind.REMOVE)
                .collect(Collectors.toCollection(ArrayList::new));
        List<FileAction> additions = new ArrayList<>();
        for (FileAction action : actions) {
            if (action.kind() == Kind.ADD) {
                removals.stream()
                        .filter(removal -> Objects.equals(removal.deletionVector(), action.deletionVector()))
                        .findFirst()
                        .ifPresentOrElse(removals::remove, () -> additions.add(action));
            }
        }
        List<FileChange> changes = new ArrayList<>();
        additions.forEach(added -> changes.add(new FileChange(added, removals.isEmpty() ? null : removals.remove(0))));
        removals.forEach(removal -> changes.add(new FileChange(removal, null)));
        return changes;
    }
}
