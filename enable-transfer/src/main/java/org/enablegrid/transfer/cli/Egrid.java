package org.enablegrid.transfer.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs one command line, and turns whatever goes wrong into one sentence and an exit code. */
final class Egrid {
  private final Context context;
  private final Console console;

  Egrid(Context context) {
    this.context = context;
    this.console = context.console();
  }

  int run(List<String> words) {
    int exitCode;
    try {
      exitCode = dispatch(words);
    } catch (UsageException e) {
      exitCode = fail(e, Failures.describe(e), ExitCode.USAGE);
    } catch (IOException e) {
      exitCode = fail(e, Failures.describe(e), ExitCode.FAILED);
    } catch (UncheckedIOException e) {
      exitCode = fail(e, Failures.describe(requireNonNull(e.getCause())), ExitCode.FAILED);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      exitCode = fail(e, "interrupted", ExitCode.FAILED);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      String message = "internal error (" + e + "); run again with EGRID_DEBUG=1 and report it";
      exitCode = fail(e, message, ExitCode.FAILED);
    }
    return console.finish() || exitCode != ExitCode.DONE ? exitCode : ExitCode.FAILED;
  }

  private int dispatch(List<String> words) throws IOException, InterruptedException {
    int endOfOptions = words.contains("--") ? words.indexOf("--") : words.size();
    if (words.subList(0, endOfOptions).contains(Option.JSON.name())) {
      console.useJson();
    }
    Commands found = Commands.find(words);
    if (found == null) {
      return new Help(console).withoutCommand(words);
    }
    Command command = found.create();
    Arguments arguments = Arguments.parse(found, command.syntax(), found.remainder(words));
    if (arguments.has(Option.HELP)) {
      return new Help(console).of(found);
    }
    return command.run(arguments, context);
  }

  private int fail(Throwable failure, String message, int exitCode) {
    console.warn(message);
    if (console.isJson()) {
      console.json().toTop().error(Failures.code(failure), message);
    }
    if (context.environment().debug()) {
      console.trace(failure);
    }
    return exitCode;
  }
}
