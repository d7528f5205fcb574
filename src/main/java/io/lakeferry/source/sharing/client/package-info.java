/** Speaks the Delta Sharing protocol. It works without Camel. */
@NullMarked
package io.lakeferry.source.sharing.client;

import org.jspecify.annotations.NullMarked;
