/** The statements and errors of Databricks and DuckDB, behind one interface. */
@NullMarked
package io.lakeferry.warehouse;

import org.jspecify.annotations.NullMarked;
