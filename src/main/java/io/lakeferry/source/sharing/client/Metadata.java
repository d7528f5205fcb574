package io.lakeferry.source.sharing.client;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table's protocol and metadata at one version.
 *
 * @param id changes when the table is created anew
 * @param isVersioned false if the server named no version, and {@code version} is then 0.
 * @param partitionColumns logical names
 * @param readerFeatures as the table spells them
 */
public record Metadata(
        String id,
        long version,
        boolean isVersioned,
        String schemaString,
        List<String> partitionColumns,
        Map<String, String> configuration,
        int readerVersion,
        Set<String> readerFeatures) {}
