package io.lakeferry.source;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Several sources as one. A file that two of them list counts once. */
public record Sources(List<Source> all) implements Source {
    @Override
    public String description() {
        return all.stream().map(Source::description).collect(Collectors.joining(", "));
    }

    @Override
    public Listing list() {
        Map<String, SourceFile> ready = new LinkedHashMap<>();
        List<SourceFile> unsettled = new ArrayList<>();
        List<String> temporary = new ArrayList<>();
        for (Source source : all) {
            Listing listing = source.list();
            listing.ready().forEach(file -> ready.putIfAbsent(file.address(), file));
            unsettled.addAll(listing.unsettled());
            temporary.addAll(listing.temporary());
        }
        return new Listing(List.copyOf(ready.values()), unsettled, temporary);
    }
}
