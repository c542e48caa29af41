package org.enablegrid.transfer.cli;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Gives a {@link Syntax} to picocli, for its parser, its help and its shell completion. */
final class Picocli {
  private Picocli() {}

  static Arguments parse(Commands command, Syntax syntax, List<String> words) {
    ParseResult parsed;
    try {
      parsed = commandLine(spec(command, syntax)).parseArgs(words.toArray(new String[0]));
    } catch (ParameterException e) {
      throw new UsageException(explain(e, command, syntax), e);
    }
    Map<String, String> values = new HashMap<>();
    for (Option option : syntax.options()) {
      if (parsed.hasMatchedOption(option.name()) && option.repeats()) {
        String[] all = parsed.matchedOptionValue(option.name(), new String[0]);
        values.put(option.name(), String.join(Arguments.SEPARATOR, all));
      } else if (parsed.hasMatchedOption(option.name())) {
        values.put(
            option.name(), option.isFlag() ? "" : parsed.matchedOptionValue(option.name(), ""));
      }
    }
    return new Arguments(values, List.of(parsed.matchedPositionalValue(0, new String[0])));
  }

  static String usage(Commands command, Syntax syntax) {
    return commandLine(spec(command, syntax)).getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  /** Completes commands and options, in bash and in zsh. */
  static String completionScript() {
    CommandSpec egrid = CommandSpec.create().name("egrid");
    egrid
        .addOption(OptionSpec.builder("--help").build())
        .addOption(OptionSpec.builder("--version").build());
    for (Commands command : Commands.values()) {
      String[] words = command.title().split(" ", -1);
      CommandSpec parent = egrid;
      if (words.length > 1) {
        if (!egrid.subcommands().containsKey(words[0])) {
          egrid.addSubcommand(words[0], CommandSpec.create());
        }
        parent = requireNonNull(egrid.subcommands().get(words[0])).getCommandSpec();
      }
      String last = words[words.length - 1];
      parent.addSubcommand(last, spec(command, command.create().syntax()).name(last));
    }
    return AutoComplete.bash("egrid", commandLine(egrid));
  }

  private static CommandLine commandLine(CommandSpec spec) {
    // A file's name may start with @ or hold ${...}.
    return new CommandLine(spec).setExpandAtFiles(false).setInterpolateVariables(false);
  }

  private static CommandSpec spec(Commands command, Syntax syntax) {
    CommandSpec spec = CommandSpec.create().name(command.title());
    String synopsis =
        "egrid " + command.title() + " [OPTIONS] " + String.join(" ", syntax.operands());
    spec.usageMessage()
        .customSynopsis(synopsis.strip())
        .description(command.summary())
        .optionListHeading("%n")
        .sortOptions(false)
        .footerHeading("%n")
        .footer(syntax.details().strip().replace("%", "%%").replace("\n", "%n%n"));
    for (Option option : syntax.options()) {
      OptionSpec.Builder builder =
          OptionSpec.builder(option.names().toArray(new String[0]))
              .description(option.description().replace("%", "%%"));
      if (option.repeats()) {
        builder.type(String[].class).arity("1").paramLabel(option.label().replace("...", ""));
      } else if (!option.isFlag()) {
        builder.type(String.class).paramLabel(option.label());
      }
      spec.addOption(builder.build());
    }
    return spec.addPositional(
        PositionalParamSpec.builder().type(String[].class).arity("0..*").hidden(true).build());
  }

  private static String explain(ParameterException failure, Commands command, Syntax syntax) {
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String name = unmatched.getUnmatched().get(0).split("=", -1)[0];
      List<String> names = syntax.options().stream().map(Option::name).toList();
      return command.title()
          + " has no option "
          + OsText.quote(name)
          + Spelling.suggestion(name, names).orElse(Help.hint(command));
    }
    if (failure instanceof MissingParameterException missing
        && missing.getMissing().get(0) instanceof OptionSpec option) {
      return option.longestName() + " needs its " + option.paramLabel() + Help.hint(command);
    }
    if (failure instanceof OverwrittenOptionException twice
        && twice.getOverwritten() instanceof OptionSpec option) {
      return option.longestName() + " is given twice; give it once";
    }
    return OsText.show(Failures.describe(failure)) + Help.hint(command);
  }
}
