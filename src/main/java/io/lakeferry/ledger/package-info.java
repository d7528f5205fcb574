/** The local cache of what is loaded, and the log of runs. */
@NullMarked
package io.lakeferry.ledger;

import org.jspecify.annotations.NullMarked;
