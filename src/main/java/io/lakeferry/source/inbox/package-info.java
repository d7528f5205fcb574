/** The inbox: endpoint, which finds files in folders. */
@NullMarked
package io.lakeferry.source.inbox;

import org.jspecify.annotations.NullMarked;
