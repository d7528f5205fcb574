/** Delimited text: its encoding, dialect and records. */
@NullMarked
package io.lakeferry.read.text;

import org.jspecify.annotations.NullMarked;
