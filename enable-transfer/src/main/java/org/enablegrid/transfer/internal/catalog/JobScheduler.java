package org.enablegrid.transfer.internal.catalog;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.jdbc.DefaultJdbcCustomization;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.DeadExecutionHandler;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.io.UncheckedIOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * db-scheduler on a catalogue. It gives each due job to one worker, keeps the heartbeats, and gives
 * a dead worker's jobs to another.
 */
public final class JobScheduler implements AutoCloseable {
  /** Runs one pick of a job, and ends or requeues the job in {@link JobTable}. */
  public interface Handler {
    void run(long jobId, long taskVersion) throws TransferException;
  }

  private static final int THREADS = 8;
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration HEARTBEAT = Duration.ofSeconds(2);
  private static final int MISSED_HEARTBEATS = 10;
  private static final Duration AFTER_CRASH = Duration.ofSeconds(5);
  private static final Duration NEVER = Duration.ofDays(36_500);

  private final Scheduler scheduler;

  /** Starts to take jobs of these kinds. */
  public JobScheduler(Catalog catalog, String worker, Set<JobKind> kinds, Handler handler) {
    List<Task<?>> tasks = new ArrayList<>();
    kinds.forEach(kind -> tasks.add(task(kind, handler)));
    scheduler =
        Scheduler.create(catalog.dataSource(), tasks)
            .schedulerName(new SchedulerName.Fixed(worker))
            .jdbcCustomization(new PlainSql())
            .serializer(new NoData())
            .enablePriority()
            .threads(THREADS)
            .pollingInterval(POLL)
            .heartbeatInterval(HEARTBEAT)
            .missedHeartbeatsLimit(MISSED_HEARTBEATS)
            // Other kinds are other workers' to run.
            .deleteUnresolvedAfter(NEVER)
            .shutdownMaxWait(Duration.ofSeconds(10))
            .build();
    scheduler.start();
  }

  private static Task<Void> task(JobKind kind, Handler handler) {
    return Tasks.custom(Columns.of(kind), Void.class)
        .onDeadExecution(new DeadExecutionHandler.ReviveDeadExecution<>())
        .onFailure(new FailureHandler.OnFailureRetryLater<>(AFTER_CRASH))
        .execute(
            (instance, context) -> {
              try {
                handler.run(Long.parseLong(instance.getId()), context.getExecution().version);
              } catch (TransferException e) {
                throw new UncheckedIOException(e);
              }
              return (complete, operations) -> {};
            });
  }

  /** Looks for due jobs now. */
  public void poll() {
    scheduler.triggerCheckForDueExecutions();
  }

  @Override
  public void close() {
    scheduler.stop();
  }

  /** What both databases understand alike: times as milliseconds, and {@code LIMIT}. */
  private static final class PlainSql extends DefaultJdbcCustomization {
    PlainSql() {
      super(true);
    }

    @Override
    public void setInstant(PreparedStatement statement, int index, @Nullable Instant time)
        throws SQLException {
      statement.setObject(index, time == null ? null : time.toEpochMilli());
    }

    @Override
    public @Nullable Instant getInstant(ResultSet row, String column) throws SQLException {
      long millis = row.getLong(column);
      return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    @Override
    public String getQueryLimitPart(int limit) {
      return " LIMIT " + limit;
    }
  }

  /** In place of the default, which would deserialise Java objects from the database. */
  private static final class NoData implements Serializer {
    @Override
    public byte @Nullable [] serialize(Object data) {
      return null;
    }

    @Override
    public <T> @Nullable T deserialize(Class<T> type, byte[] stored) {
      return null;
    }
  }
}
