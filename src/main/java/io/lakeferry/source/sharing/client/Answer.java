package io.lakeferry.source.sharing.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.EOFException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The pages of one query, gathered and checked. */
final class Answer implements AutoCloseable {
    private static final Comparator<FileAction> IDENTITY = Comparator.comparing(FileAction::id)
            .thenComparingLong(FileAction::version)
            .thenComparing(FileAction::kind);

    /** What to ask for after a page. */
    sealed interface Next {}

    record Pending(String queryId) implements Next {}

    record Page(String token) implements Next {}

    record Done() implements Next {}

    private final Query.@Nullable Versions versions;
    private final boolean keepsFiles;
    private final Links links;
    private final FileLines fileLines;
    private final PageTokens pages = new PageTokens();
    private final List<FileAction> files = new ArrayList<>();
    private final NavigableMap<Long, JsonNode> laterProtocols = new TreeMap<>();
    private final NavigableMap<Long, JsonNode> laterMetadata = new TreeMap<>();
    private @Nullable Head head;
    private @Nullable String refreshToken;
    private List<Metadata> changes = List.of();
    private int filesOfWholePages;
    private boolean hasWholePage;

    /** @param keepsFiles false if only the URLs are wanted */
    Answer(Query.@Nullable Versions versions, boolean keepsFiles, Instant askedAt) {
        this.versions = versions;
        this.keepsFiles = keepsFiles;
        this.links = new Links(askedAt);
        this.fileLines = new FileLines(links, versions != null);
    }

    /** May be called again for a page that failed. */
    Next readPage(Response response) throws IOException {
        files.subList(filesOfWholePages, files.size()).clear();
        try (MappingIterator<JsonNode> lines =
                Json.MAPPER.readerFor(JsonNode.class).readValues(Transport.body(response))) {
            JsonNode first = nextLine(lines);
            if (first.hasNonNull("queryStatus")) {
                return pending(first.path("queryStatus"));
            }
            Head pageHead = Head.of(first, nextLine(lines), response.header("Delta-Table-Version"), versions != null);
            if (hasWholePage && !pageHead.metadata().equals(metadata())) {
                throw new Unusable("the table changed between two pages. Run the load again");
            }
            head = pageHead;
            JsonNode end = readActions(lines, pageHead.metadata().version());
            if (end.isMissingNode()) {
                requireWholeWithoutEnd(response, pageHead);
            }
            filesOfWholePages = files.size();
            hasWholePage = true;
            Json.text(end, "refreshToken").ifPresent(token -> refreshToken = token);
            Json.number(end, "minUrlExpirationTimestamp").ifPresent(links::expiresAt);
            return pages.next(end).<Next>map(Page::new).orElseGet(this::finish);
        }
    }

    private static JsonNode nextLine(MappingIterator<JsonNode> lines) throws IOException {
        if (!lines.hasNextValue()) {
            throw new EOFException("the answer is cut short");
        }
        JsonNode line = lines.nextValue();
        JsonNode end = line.path("endStreamAction");
        Optional<String> error = Json.text(end, "errorMessage");
        if (error.isPresent() && end.hasNonNull("httpStatusErrorCode")) {
            throw new Refusal(end.path("httpStatusErrorCode").asInt(), error.get(), null);
        } else if (error.isPresent()) {
            throw new IOException("the server broke off (" + error.get() + ")");
        }
        return line;
    }

    private static Pending pending(JsonNode status) {
        if (status.path("status").asText().equalsIgnoreCase("failed")) {
            String why = Json.text(status, "errorMessage")
                    .or(() -> Json.text(status, "message"))
                    .orElseGet(status::toString);
            throw new Unusable("the query failed (" + Refusal.shown(why) + "). Tell the provider");
        }
        return new Pending(Json.required(status, "queryId"));
    }

    /** Gives the closing action, or a missing node. */
    private JsonNode readActions(MappingIterator<JsonNode> lines, long tableVersion) throws IOException {
        JsonNode end = MissingNode.getInstance();
        while (lines.hasNextValue()) {
            JsonNode line = nextLine(lines);
            if (!end.isMissingNode()) {
                throw new Unusable("the answer goes on after its end. Tell the provider");
            } else if (line.hasNonNull("endStreamAction")) {
                end = line.path("endStreamAction");
            } else if (line.hasNonNull("protocol")) {
                noteChange(laterProtocols, line.path("protocol"));
            } else if (line.hasNonNull("metaData")) {
                noteChange(laterMetadata, line.path("metaData"));
            } else {
                fileLines
                        .read(line, tableVersion)
                        .filter(file -> keepsFiles && isWanted(file.version()))
                        .ifPresent(files::add);
            }
        }
        return end;
    }

    private void noteChange(Map<Long, JsonNode> later, JsonNode action) {
        long version = Json.number(action, "version")
                .orElseGet(() -> versions == null ? metadata().version() : versions.to());
        if (isWanted(version)) {
            later.put(version, action);
        }
    }

    /** The ending version is only a hint to the server. */
    private boolean isWanted(long version) {
        return versions == null || (version >= versions.from() && version <= versions.to());
    }

    private void requireWholeWithoutEnd(Response response, Head pageHead) throws EOFException {
        boolean promised = response.headers(Server.CAPABILITIES_HEADER).stream()
                .anyMatch(header -> header.matches("(?i).*includeendstreamaction\\s*=\\s*true.*"));
        boolean lacksFiles = keepsFiles && versions == null && files.size() < pageHead.statedFiles();
        if (promised || lacksFiles) {
            throw new EOFException("the answer is cut short");
        }
    }

    private Done finish() {
        List<FileAction> sorted = files.stream().sorted(IDENTITY).toList();
        for (int i = 1; i < sorted.size(); i++) {
            if (IDENTITY.compare(sorted.get(i - 1), sorted.get(i)) == 0) {
                throw new Unusable(
                        "it lists the file " + Refusal.shown(sorted.get(i).id()) + " twice. Tell the provider");
            }
        }
        changes = changesOfMetadata();
        return new Done();
    }

    Metadata metadata() {
        return Objects.requireNonNull(head).metadata();
    }

    List<Metadata> laterMetadata() {
        return changes;
    }

    private List<Metadata> changesOfMetadata() {
        Head current = Objects.requireNonNull(head);
        Set<Long> changedAt = new TreeSet<>(laterMetadata.keySet());
        changedAt.addAll(laterProtocols.keySet());
        List<Metadata> all = new ArrayList<>();
        for (long version : changedAt) {
            current = new Head(
                    laterProtocols.getOrDefault(version, current.protocol()),
                    laterMetadata.getOrDefault(version, current.action()),
                    version);
            all.add(current.metadata());
        }
        return List.copyOf(all);
    }

    List<FileAction> files() {
        return List.copyOf(files);
    }

    Links links() {
        return links;
    }

    Optional<String> refreshToken() {
        return Optional.ofNullable(refreshToken);
    }

    @Override
    public void close() {
        links.close();
    }
}
