package io.lakeferry.read.value;

/** What a value spells. */
public enum Family {
    NUMBER,
    TIME,
    BOOLEAN,
    TEXT
}
