package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.enablegrid.transfer.Replicas;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.replica.Job;

/** {@code egrid jobs}, and {@code --detach}. */
final class JobCommands {
  private JobCommands() {}

  /** Queues what {@code cp} or {@code replicate} would run. */
  static int detach(
      Arguments arguments,
      Context context,
      BiFunction<Arguments, List<Location>, TransferRequest> requestOf)
      throws IOException {
    try (GridSession grid = GridSession.open(arguments.operands(), arguments, context)) {
      TransferRequest request = requestOf.apply(arguments, grid.connection().locations());
      request =
          CopyOptions.traced(
              SelectionOptions.apply(request, arguments, context), arguments, context);
      long id = grid.replicas().submit(request);
      if (!arguments.has(TransferRun.QUIET)) {
        context
            .console()
            .print(
                "Queued job " + id + " for 'egrid reconcile'; see 'egrid jobs follow " + id + "'");
      }
      if (context.console().isJson()) {
        context.console().json().put("job", id);
      }
      return ExitCode.DONE;
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
  }

  private static Job find(Replicas replicas, long id) throws TransferException {
    return replicas
        .job(id)
        .orElseThrow(() -> new UsageException("there is no job " + id + "; see 'egrid jobs'"));
  }

  private static String line(Job job) {
    StringBuilder line =
        new StringBuilder(job.id() + "  " + Choices.name(job.state()) + "  " + job.description());
    if (job.files() > 0) {
      line.append("; " + Format.count(job.files(), "file") + ", ");
      line.append(job.state() == Job.State.RUNNING ? Format.bytes(job.doneBytes()) + " of " : "");
      line.append(Format.bytes(job.bytes()));
    }
    if (job.state() == Job.State.RUNNING) {
      job.worker().ifPresent(worker -> line.append("; on " + OsText.show(worker)));
    }
    job.problem().ifPresent(why -> line.append("; " + why));
    return line.toString();
  }

  private static JsonOutput write(Job job, JsonOutput json) {
    json.put("id", job.id())
        .put("state", Choices.name(job.state()))
        .put("description", job.description())
        .put("files", job.files())
        .put("bytes", job.bytes())
        .put("bytes_done", job.doneBytes());
    job.worker().ifPresent(worker -> json.put("worker", worker));
    job.problem().ifPresent(why -> json.put("problem", why));
    return json;
  }

  private static void show(Job job, Console console) {
    console.print(line(job));
    if (console.isJson()) {
      write(job, console.json());
    }
  }

  static final class Show extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of(), "Prints the jobs that are queued or running, and the last twenty to end.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      Console console = context.console();
      try (GridSession grid = GridSession.open(arguments, context)) {
        List<Job> jobs = grid.replicas().jobs();
        jobs.forEach(job -> console.print(line(job)));
        if (console.isJson()) {
          JsonOutput json = console.json().array("jobs");
          jobs.forEach(job -> write(job, json.element()).end());
        }
      }
      return ExitCode.DONE;
    }
  }

  static final class Follow extends GridCommand {
    private static final long POLL_MILLIS = 500;

    @Override
    public Syntax syntax() {
      return syntax(
          List.of("ID"),
          "Exits with 0 if the job is done, and otherwise with 1. Ctrl-C leaves the job running.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException, InterruptedException {
      Console console = context.console();
      long id = id(arguments.operands().get(0), "job; see 'egrid jobs'");
      try (GridSession grid = GridSession.open(arguments, context)) {
        Job job = find(grid.replicas(), id);
        for (Job.State shown = null; !job.hasEnded(); job = find(grid.replicas(), id)) {
          if (console.isTerminal()) {
            console.status(line(job));
          } else if (job.state() != shown) {
            console.note(line(job));
          }
          shown = job.state();
          Thread.sleep(POLL_MILLIS);
        }
        console.clearStatus();
        show(job, console);
        return job.state() == Job.State.DONE ? ExitCode.DONE : ExitCode.FAILED;
      }
    }
  }

  static final class Cancel extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("ID"),
          "What has arrived stays. A rule's files get a new job ten minutes later, unless the rule is removed or the site paused. If the job's worker has died, the sites may finish its transfer; cancel it once another worker has taken it over.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      long id = id(arguments.operands().get(0), "job; see 'egrid jobs'");
      try (GridSession grid = GridSession.open(arguments, context)) {
        boolean cancelled = grid.replicas().cancel(id);
        Job job = find(grid.replicas(), id);
        if (!cancelled && job.state() != Job.State.CANCELLED) {
          throw new IOException("job " + id + " has ended already");
        }
        show(job, context.console());
      }
      return ExitCode.DONE;
    }
  }
}
