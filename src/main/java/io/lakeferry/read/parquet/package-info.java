/** Parquet files. */
@NullMarked
package io.lakeferry.read.parquet;

import org.jspecify.annotations.NullMarked;
