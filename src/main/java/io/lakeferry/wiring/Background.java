package io.lakeferry.wiring;

/** Work that only saves time. The process does not wait for it, and whoever needs its result meets its failure again. */
public final class Background {
    private Background() {}

    public static void start(Runnable work) {
        Thread thread = new Thread(work, "lakeferry-warm-up");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, failure) -> {});
        thread.start();
    }
}
