/** Turns a shared table's files into its rows, as Parquet that both warehouses read alike. */
@NullMarked
package io.lakeferry.source.sharing.rows;

import org.jspecify.annotations.NullMarked;
