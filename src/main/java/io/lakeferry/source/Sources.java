package io.lakeferry.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Several sources as one. A file that two of them list counts once, as the first one's. */
public final class Sources implements Source {
    private final List<Source> all;
    private final Map<String, Integer> listedBy = new HashMap<>();

    public Sources(List<Source> all) {
        this.all = List.copyOf(all);
    }

    @Override
    public String description() {
        return all.stream().map(Source::description).collect(Collectors.joining(", "));
    }

    @Override
    public Listing list() {
        listedBy.clear();
        List<SourceFile> ready = new ArrayList<>();
        List<SourceFile> unsettled = new ArrayList<>();
        List<String> temporary = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Listing listing = all.get(i).list();
            for (SourceFile file : listing.ready()) {
                if (listedBy.putIfAbsent(file.address(), i) == null) {
                    ready.add(file);
                }
            }
            unsettled.addAll(listing.unsettled());
            temporary.addAll(listing.temporary());
        }
        return new Listing(ready, unsettled, temporary);
    }

    @Override
    public Existing existingFiles() {
        return all.stream()
                .map(Source::existingFiles)
                .reduce((one, other) -> one == other ? one : Existing.UNKNOWN)
                .orElse(Existing.LOAD);
    }

    @Override
    public void expect(List<SourceFile> inOrder) {
        for (int i = 0; i < all.size(); i++) {
            all.get(i).expect(of(i, inOrder));
        }
    }

    @Override
    public boolean takesFilesAway() {
        return all.stream().anyMatch(Source::takesFilesAway);
    }

    @Override
    public List<SourceFile> acknowledge(List<SourceFile> loaded) {
        List<SourceFile> gone = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            gone.addAll(all.get(i).acknowledge(of(i, loaded)));
        }
        return gone;
    }

    @Override
    public void close() {
        all.forEach(Source::close);
    }

    private List<SourceFile> of(int source, List<SourceFile> files) {
        return files.stream()
                .filter(file -> listedBy.getOrDefault(file.address(), -1) == source)
                .toList();
    }
}
