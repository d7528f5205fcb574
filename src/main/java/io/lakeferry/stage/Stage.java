package io.lakeferry.stage;

import io.lakeferry.failure.Failure;
import io.lakeferry.failure.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.CamelContext;

/**
 * The one flat folder in which parts and manifests wait for the warehouse. Routes upload and delete; this does what
 * must not depend on YAML. Names hold only letters, digits, {@code _}, {@code -} and {@code .}. Every method is safe
 * for threads, retries passing faults itself, and throws {@link Failure}.
 */
public interface Stage {
    /** The folder as the warehouse addresses it, with a final slash: an {@code abfss://} URI or an absolute path. */
    String location();

    /** What the names from {@link #inContainer} start from, with a final slash. */
    String containerLocation();

    /**
     * The name of a blob that COPY can read where it lies: it is in the stage's own container, and the statement's
     * credential is known to cover that whole container. Neither the URI's name nor the result is encoded.
     */
    Optional<String> inContainer(String blobUri);

    /**
     * Creates the file whole or not at all, unless it exists. Of several callers, in any process, one wins.
     *
     * @return whether the file now holds this content, which is also so when a resent request met its own first try
     */
    boolean createIfAbsent(String name, byte[] content);

    /** Empty only when the stage says that the file is absent. */
    Optional<byte[]> read(String name);

    /** The names that start with the prefix, in any order. An unfinished write may show as {@code NAME.RANDOM.tmp}. */
    List<String> list(String prefix);

    /** Binds the beans that the stage and cleanup routes refer to. */
    void bindTo(CamelContext context);

    /** Builds what the first request would have to wait for. It sends none. */
    default void warmUp() {}

    /** Whether parts cross a network to get there. */
    boolean isRemote();

    /** The headers that tell the stage and cleanup routes which file is meant. */
    Map<String, Object> routeHeaders(String name);

    /**
     * Does what must come before the stage route, and gives all its headers. The file stays where it is.
     *
     * @param durable whether the part must outlast a power cut, because a manifest will name it
     */
    Map<String, Object> prepareUpload(String name, Path file, boolean durable);

    /** Whether the exception says no more than that the file is not there. */
    boolean meansAbsent(Throwable thrown);

    /** Puts what the stage or cleanup route threw into words: the action, such as "upload x", and the next step. */
    Failure explain(String action, Throwable thrown);

    /** Whether a COPY statement carries a SAS. It does not for a folder or a Unity Catalog external location. */
    boolean usesSas();

    /** The SAS for one attempt at COPY, without a leading question mark. */
    String sas();

    /** What the settings alone say about access, such as a given SAS's scope, rights and expiry. */
    List<Finding> describeAccess();
}
