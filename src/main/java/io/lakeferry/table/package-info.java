/** Names, columns and types: the words that every other package shares. */
@NullMarked
package io.lakeferry.table;

import org.jspecify.annotations.NullMarked;
