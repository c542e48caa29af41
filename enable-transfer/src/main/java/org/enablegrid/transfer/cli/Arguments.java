package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A parsed command line.
 *
 * @param values by each option's long name; empty text for a flag
 */
record Arguments(Map<String, String> values, List<String> operands) {
  /** Joins the values of an option that repeats. No argument can hold it. */
  static final String SEPARATOR = "\0";

  /**
   * Parses the words after a command's title.
   *
   * @throws UsageException if they do not fit the syntax
   */
  static Arguments parse(Commands command, Syntax syntax, List<String> words) {
    Arguments arguments = parsePlain(syntax, words);
    if (arguments == null) {
      arguments = Picocli.parse(command, syntax, words);
    }
    int count = arguments.operands.size();
    if (!arguments.has(Option.HELP) && !syntax.allowsOperands(count)) {
      String wanted =
          syntax.operands().isEmpty() ? "only options" : String.join(" ", syntax.operands());
      String given = count == 0 ? "nothing" : Format.count(count, "argument");
      throw new UsageException(
          command.title() + " takes " + wanted + " but was given " + given + Help.hint(command));
    }
    return arguments;
  }

  /**
   * Reads a line of whole, known options, each given once unless it repeats. Loading picocli takes
   * longer than copying a small file, so it gets only the other lines, for which this returns null.
   */
  static @Nullable Arguments parsePlain(Syntax syntax, List<String> words) {
    Map<String, String> values = new HashMap<>();
    List<String> operands = new ArrayList<>();
    int next = 0;
    while (next < words.size()) {
      String word = words.get(next++);
      if (word.equals("--")) {
        operands.addAll(words.subList(next, words.size()));
        break;
      }
      if (!word.startsWith("-") || word.equals("-")) {
        operands.add(word);
        continue;
      }
      int equals = word.indexOf('=');
      Option option = syntax.option(equals < 0 ? word : word.substring(0, equals));
      if (option == null) {
        return null;
      }
      String value = "";
      if (equals >= 0) {
        value = word.substring(equals + 1);
      } else if (!option.isFlag() && next < words.size()) {
        value = words.get(next++);
      }
      boolean plain = option.isFlag() ? equals < 0 : !value.isEmpty() && !value.startsWith("-");
      if (!plain || (values.containsKey(option.name()) && !option.repeats())) {
        return null;
      }
      values.merge(option.name(), value, (earlier, later) -> earlier + SEPARATOR + later);
    }
    return new Arguments(values, operands);
  }

  boolean has(Option option) {
    return values.containsKey(option.name());
  }

  /**
   * The option's value, if it was given.
   *
   * @param parser throws IllegalArgumentException, which becomes a usage error naming the option
   */
  <T> Optional<T> get(Option option, Function<String, T> parser) {
    try {
      return Optional.ofNullable(values.get(option.name())).map(parser);
    } catch (IllegalArgumentException e) {
      throw new UsageException(option.name() + ": " + e.getMessage(), e);
    }
  }

  /** The target as the option's value changes it, or as it is without the option. */
  <T> T apply(T target, Option option, BiFunction<T, String, T> change) {
    return get(option, text -> change.apply(target, text)).orElse(target);
  }
}
