package io.lakeferry.read.value;

/**
 * How to stage a column's next values. A wrong belief costs another pass, and never a wrong value.
 *
 * @param freeText whether the column is text beyond doubt, so that its values need no look
 */
public record Belief(Form form, boolean freeText, Assumption dayOrder, Assumption decimalMark) {
    /** If it is certain, a value that does not fit under it is a bad row. */
    public record Assumption(Answer answer, boolean certain) {}
}
