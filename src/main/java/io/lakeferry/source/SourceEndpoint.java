package io.lakeferry.source;

import org.apache.camel.Endpoint;

/** An endpoint that Lakeferry polls: on its schedule, or once for a command. */
public interface SourceEndpoint extends Endpoint {
    /** The source, as a route sees it. */
    Source source();

    /** The source for someone who says that the files are complete: none of them waits to settle. */
    Source sourceNow();
}
