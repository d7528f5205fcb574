/** The lakeferry: endpoint, and the order of steps that makes each row arrive once. */
@NullMarked
package io.lakeferry.load;

import org.jspecify.annotations.NullMarked;
