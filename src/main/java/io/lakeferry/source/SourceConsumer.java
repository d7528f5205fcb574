package io.lakeferry.source;

import io.lakeferry.failure.StopSignal;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import java.util.List;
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

/** Sends one exchange, whose body is the {@link Source}, each time its load is due. */
public final class SourceConsumer extends DefaultConsumer {
    /** A Camel global option. While it is set nothing is scheduled, and a command calls {@link #poll} itself. */
    public static final String UNSCHEDULED = "LakeferryUnscheduled";

    private static final Logger LOG = LoggerFactory.getLogger(SourceConsumer.class);

    /** Quartz wakes each load this often, to compare its due time with the clock. */
    private static final long WAKE_MILLIS = 1000;

    private final SourceEndpoint endpoint;
    private final ScheduleOptions options;
    private @Nullable QuartzComponent quartz;

    public SourceConsumer(SourceEndpoint endpoint, Processor processor, ScheduleOptions options) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.options = options;
    }

    /** Runs the route once, on this thread. The schedule takes no notice. */
    public void poll() throws Exception {
        poll(new PollNotes());
    }

    private void poll(PollNotes notes) throws Exception {
        Exchange exchange = createExchange(false);
        try (Source source = endpoint.source()) {
            notes.attachTo(exchange);
            exchange.getMessage().setBody(source);
            getProcessor().process(exchange);
            if (exchange.getException() != null) {
                throw exchange.getException();
            }
        } finally {
            releaseExchange(exchange, false);
        }
    }

    /** When the load would run if it were served from now on, in the zone of its schedule. */
    public List<ZonedDateTime> upcoming(Instant now, int count) {
        return new Timetable(options, bean(DueTimes.class).find(getRouteId(), options.times()), now)
                .upcoming(now, count).stream()
                        .map(time -> time.atZone(options.scheduleZone.id()))
                        .toList();
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        if (endpoint.getCamelContext().getGlobalOption(UNSCHEDULED) != null) {
            return;
        }
        StopSignal stop = bean(StopSignal.class);
        ScheduledLoad load = new ScheduledLoad(
                getRouteId(),
                options,
                bean(DueTimes.class),
                InstantSource.system(),
                () -> stop.isRequested() || !isRunAllowed(),
                this::poll);
        long wakeMillis = options.schedule instanceof Schedule.Interval interval
                ? Math.min(interval.length().toMillis(), WAKE_MILLIS)
                : WAKE_MILLIS;
        quartz = endpoint.getCamelContext().getComponent("quartz", QuartzComponent.class);
        quartz.addScheduleInitTask(scheduler -> {
            scheduler.getContext().put(jobKey().toString(), load);
            scheduler.scheduleJob(
                    JobBuilder.newJob(Wake.class).withIdentity(jobKey()).build(),
                    TriggerBuilder.newTrigger()
                            .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                                    .withIntervalInMilliseconds(wakeMillis)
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

    private <T> T bean(Class<T> type) {
        return endpoint.getCamelContext().getRegistry().mandatoryFindSingleByType(type);
    }

    private JobKey jobKey() {
        return JobKey.jobKey(getRouteId(), "lakeferry");
    }

    /** Public, since Quartz creates it. */
    @DisallowConcurrentExecution
    public static final class Wake implements Job {
        @Override
        public void execute(JobExecutionContext firing) {
            try {
                Object load = firing.getScheduler()
                        .getContext()
                        .get(firing.getJobDetail().getKey().toString());
                ((ScheduledLoad) Objects.requireNonNull(load)).wake();
            } catch (SchedulerException shutDown) {
                LOG.debug("The scheduler has shut down", shutDown);
            }
        }
    }
}
