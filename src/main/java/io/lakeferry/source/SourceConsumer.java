package io.lakeferry.source;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.PartialFailure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.quartz.QuartzComponent;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one exchange, whose body is the {@link Source}, each time Quartz wakes it. */
public final class SourceConsumer extends DefaultConsumer {
    /** A Camel global option. While it is set nothing is scheduled, and a command calls {@link #poll} itself. */
    public static final String UNSCHEDULED = "LakeferryUnscheduled";

    private static final Logger LOG = LoggerFactory.getLogger(SourceConsumer.class);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    private final SourceEndpoint endpoint;
    private final Duration interval;
    private @Nullable QuartzComponent quartz;
    private @Nullable String lastError;
    private int failuresInARow;
    private long pollsToSkip;

    public SourceConsumer(SourceEndpoint endpoint, Processor processor, ScheduleOptions options) {
        super(endpoint, processor);
        if (options.schedule.isZero()) {
            throw new UsageFailure("schedule must be longer than 0.");
        }
        this.endpoint = endpoint;
        this.interval = options.schedule;
    }

    /** Runs the route once, on this thread. */
    public void poll() throws Exception {
        Exchange exchange = createExchange(false);
        try (Source source = endpoint.source()) {
            exchange.getMessage().setBody(source);
            getProcessor().process(exchange);
            if (exchange.getException() != null) {
                throw exchange.getException();
            }
        } finally {
            releaseExchange(exchange, false);
        }
    }

    /** A lasting failure is logged once, and polled for less and less: each try may upload and wake the warehouse. */
    private synchronized void pollOnSchedule() {
        StopSignal stop = endpoint.getCamelContext().getRegistry().mandatoryFindSingleByType(StopSignal.class);
        if (stop.isRequested()) {
            return;
        } else if (pollsToSkip > 0) {
            pollsToSkip--;
            return;
        }
        try {
            poll();
            lastError = null;
            failuresInARow = 0;
        } catch (Exception thrown) {
            String error = Causes.explain(thrown);
            if (Causes.find(thrown, StopSignal.Stopped.class).isPresent()) {
                LOG.info("{}: {}", getRouteId(), error);
            } else if (stop.isRequested() && thrown instanceof RejectedExecutionException) {
                LOG.debug("Camel refused a poll that began while it was stopping", thrown);
            } else if (!error.equals(lastError)) {
                LOG.error("{}: {}", getRouteId(), error, thrown);
            }
            lastError = error;
            // A stuck file costs a poll nothing, and must not delay the others.
            failuresInARow = Causes.find(thrown, PartialFailure.class).isPresent() ? 0 : failuresInARow + 1;
            pollsToSkip = pollsToSkip(failuresInARow, interval);
        }
    }

    /** The pause doubles from the second failure on. */
    static long pollsToSkip(int failuresInARow, Duration interval) {
        long intervals = 1L << Math.min(Math.max(failuresInARow - 1, 0), 30);
        return Math.max(Math.min(intervals, LONGEST_PAUSE.dividedBy(interval)) - 1, 0);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        if (endpoint.getCamelContext().getGlobalOption(UNSCHEDULED) != null) {
            return;
        }
        quartz = endpoint.getCamelContext().getComponent("quartz", QuartzComponent.class);
        quartz.addScheduleInitTask(scheduler -> {
            scheduler.getContext().put(jobKey().toString(), this);
            scheduler.scheduleJob(
                    JobBuilder.newJob(Poll.class).withIdentity(jobKey()).build(),
                    TriggerBuilder.newTrigger()
                            .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                                    .withIntervalInMilliseconds(interval.toMillis())
                                    .repeatForever()
                                    .withMisfireHandlingInstructionNowWithExistingCount())
                            .build());
        });
    }

    @Override
    protected void doStop() throws Exception {
        Scheduler scheduler = quartz == null ? null : quartz.getScheduler();
        if (scheduler != null && !scheduler.isShutdown()) {
            scheduler.deleteJob(jobKey());
        }
        super.doStop();
    }

    private JobKey jobKey() {
        return JobKey.jobKey(getRouteId(), "lakeferry");
    }

    /** Public, since Quartz creates it. */
    @DisallowConcurrentExecution
    public static final class Poll implements Job {
        @Override
        public void execute(JobExecutionContext firing) {
            try {
                Object consumer = firing.getScheduler()
                        .getContext()
                        .get(firing.getJobDetail().getKey().toString());
                ((SourceConsumer) Objects.requireNonNull(consumer)).pollOnSchedule();
            } catch (SchedulerException shutDown) {
                LOG.debug("The scheduler has shut down", shutDown);
            }
        }
    }
}
