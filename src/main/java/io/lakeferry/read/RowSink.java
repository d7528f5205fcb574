package io.lakeferry.read;

/** Takes whole records of the staged dialect, in order, on the thread that called the reader. */
@FunctionalInterface
public interface RowSink {
    /** The array is only valid during the call. */
    void write(byte[] bytes, int length);
}
