package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.enablegrid.transfer.SiteTokens;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TokenTerms;
import org.enablegrid.transfer.model.TokenTerms.Right;

/** {@code egrid token create}. */
final class TokenCreateCommand implements Command {
  private static final Option READ =
      Option.repeated("--read", "PATH", "Allow listing and reading there.");
  private static final Option WRITE =
      Option.repeated("--write", "PATH", "Allow creating, overwriting and deleting there.");
  private static final Option CREATE =
      Option.repeated("--create", "PATH", "Allow only new files and directories there.");
  private static final Option OVERWRITE =
      Option.repeated("--overwrite", "PATH", "Allow creating and overwriting there.");
  private static final Option DELETE = Option.repeated("--delete", "PATH", "Allow deleting there.");
  private static final Option METRICS =
      Option.flag("--metrics", "Allow reading metrics, the dashboard and known paths.");
  private static final Option ADVICE =
      Option.flag("--advice", "Allow those, and having the server test other hosts.");
  private static final Option DIAL_OUT =
      Option.flag("--dial-out", "Allow copies for which this server connects to another.");
  private static final Option EXPIRES =
      Option.value("--expires", "TIME", "End after this time, such as 7d; by default, never.");
  private static final Option LABEL =
      Option.value("--label", "NAME", "Say whose token it is, for the list and the log.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of(),
        List.of(READ, WRITE, CREATE, OVERWRITE, DELETE, METRICS, ADVICE, DIAL_OUT, EXPIRES, LABEL),
        """
        Run this as the server's user, with its $EGRID_HOME. The token is printed once, and the \
        site keeps no copy.
        A PATH starts at the site's root, and covers all below it. Without a PATH, --metrics or \
        --advice, the token may read and write the whole root.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    TokenTerms terms = terms(arguments);
    SiteTokens.Entry created;
    try {
      created = SiteTokens.open(context.environment().stateDirectory()).create(terms);
    } catch (IllegalArgumentException tooManyPaths) {
      throw UsageException.of(tooManyPaths);
    }
    Console console = context.console();
    String secret = created.secret().orElseThrow();
    if (console.isJson()) {
      TokenReport.put(created, console.json().put("token", secret));
    } else {
      console.print(secret);
      console.note("Created " + TokenReport.line(created));
    }
    ServedRoot.find(context.environment()).ifPresent(root -> warnOfAbsent(terms, root, console));
    return ExitCode.DONE;
  }

  /** No error, since a token may be meant for a directory that is still to come. */
  private static void warnOfAbsent(TokenTerms terms, Path root, Console console) {
    List<FilePath> paths =
        Stream.of(Right.values()).flatMap(right -> terms.paths(right).stream()).distinct().toList();
    for (FilePath path : paths) {
      if (!path.isRoot()
          && Files.notExists(
              root.resolve(OsText.toPath(OsText.of(path))), LinkOption.NOFOLLOW_LINKS)) {
        console.warn(
            "/"
                + path
                + " does not exist under the root, "
                + OsText.show(root)
                + "; if that is a slip, revoke this token");
      }
    }
  }

  private static TokenTerms terms(Arguments arguments) {
    TokenTerms terms = arguments.get(LABEL, TokenTerms::of).orElse(TokenTerms.of("guest"));
    terms = allow(terms, arguments, READ, Right.READ);
    terms = allow(terms, arguments, CREATE, Right.CREATE);
    terms = allow(terms, arguments, OVERWRITE, Right.OVERWRITE);
    terms = allow(terms, arguments, WRITE, Right.OVERWRITE);
    terms = allow(terms, arguments, WRITE, Right.DELETE);
    terms = allow(terms, arguments, DELETE, Right.DELETE);
    terms = arguments.has(METRICS) ? terms.allowing(Right.METRICS) : terms;
    terms = arguments.has(ADVICE) ? terms.allowing(Right.ADVICE) : terms;
    if (Stream.of(READ, WRITE, CREATE, OVERWRITE, DELETE, METRICS, ADVICE)
        .noneMatch(arguments::has)) {
      terms = terms.allowing(Right.READ).allowing(Right.OVERWRITE).allowing(Right.DELETE);
    }
    terms = arguments.has(DIAL_OUT) ? terms.allowing(Right.DIAL_OUT) : terms;
    return arguments.apply(terms, EXPIRES, (so, text) -> so.withExpiry(expiry(text)));
  }

  private static TokenTerms allow(
      TokenTerms terms, Arguments arguments, Option option, Right right) {
    return arguments.apply(
        terms,
        option,
        (before, paths) -> {
          TokenTerms wider = before;
          for (String path : paths.split(Arguments.SEPARATOR, -1)) {
            // An unset shell variable must not open the whole root.
            if (path.isEmpty()) {
              throw new IllegalArgumentException("a path is empty; use / for the whole root");
            }
            wider = wider.allowing(right, FilePath.of(OsText.encode(path)));
          }
          return wider;
        });
  }

  private static Instant expiry(String text) {
    Duration life = Units.duration(text);
    if (life.toSeconds() < 1) {
      throw new IllegalArgumentException(OsText.quote(text) + " is under a second; give more");
    }
    // Expiries are rounded down.
    return Instant.now().plus(life).plusMillis(999);
  }
}
