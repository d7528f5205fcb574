package io.lakeferry.read.format;

/**
 * A column of a file.
 *
 * @param position its cell in each row
 * @param text its name as the file writes it; empty if it has none
 */
public record Field(int position, String text) {}
