package io.lakeferry.source;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.StopSignal;
import java.time.Duration;
import java.util.Objects;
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

    private final SourceEndpoint endpoint;
    private final Duration interval;
    private @Nullable QuartzComponent quartz;
    private volatile @Nullable String lastError;

    public SourceConsumer(SourceEndpoint endpoint, Processor processor, Duration interval) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.interval = interval;
    }

    /** Runs the route once, on this thread. */
    public void poll() throws Exception {
        Exchange exchange = createExchange(false);
        try {
            exchange.getMessage().setBody(endpoint.source());
            getProcessor().process(exchange);
            if (exchange.getException() != null) {
                throw exchange.getException();
            }
        } finally {
            releaseExchange(exchange, false);
        }
    }

    /** A lasting failure is logged once, not at every poll. */
    private void pollOnSchedule() {
        try {
            poll();
            lastError = null;
        } catch (Exception thrown) {
            String error = Causes.explain(thrown);
            if (Causes.find(thrown, StopSignal.Stopped.class).isPresent()) {
                LOG.info("{}: {}", getRouteId(), error);
            } else if (!error.equals(lastError)) {
                LOG.error("{}: {}", getRouteId(), error, thrown);
            }
            lastError = error;
        }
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
