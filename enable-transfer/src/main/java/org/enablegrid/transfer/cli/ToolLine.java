package org.enablegrid.transfer.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.enablegrid.model.Advice;
import org.enablegrid.transfer.cli.WrapTool.Addition;
import org.jspecify.annotations.Nullable;

/** Another tool's command line, read as far as its entry in the table explains it. */
final class ToolLine {
  private static final Pattern VARIABLE = Pattern.compile("[A-Z_][A-Z0-9_]*=.*");

  /** Asking for the next piece idles a stream for a round trip; this keeps that near 6%. */
  private static final int ROUND_TRIPS_PER_CHUNK = 16;

  private static final long SHARE_STEP_BYTES = 64 << 10;
  private static final long MIN_CHUNK_BYTES = 1 << 20;
  private static final long MAX_CHUNK_BYTES = 64 << 20;

  /** An option, whose value is the word at {@code word} from {@code offset} on. */
  private record Given(String name, String value, int word, int offset) {}

  private final WrapTool tool;
  private final List<String> words;
  private final Environment environment;
  private final List<Given> options = new ArrayList<>();
  private final List<String> operands = new ArrayList<>();

  ToolLine(WrapTool tool, List<String> words, Environment environment) {
    this.tool = tool;
    this.words = words;
    this.environment = environment;
    int next = 1;
    while (next < words.size()) {
      String word = words.get(next);
      if (word.equals("--")) {
        operands.addAll(words.subList(next + 1, words.size()));
        break;
      } else if (!word.startsWith("-") || word.equals("-")) {
        operands.add(word);
        next++;
      } else {
        next =
            word.startsWith("--") || !tool.clustersOptions() ? readLong(next) : readCluster(next);
      }
    }
  }

  /** Each of these returns the index of the next word to read. */
  private int readLong(int index) {
    String word = words.get(index);
    int equals = word.indexOf('=');
    if (equals > 0) {
      options.add(
          new Given(word.substring(0, equals), word.substring(equals + 1), index, equals + 1));
      return index + 1;
    }
    if (tool.takesValue.contains(word)) {
      return readValue(word, index + 1);
    }
    options.add(new Given(word, "", index, word.length()));
    return index + 1;
  }

  private int readCluster(int index) {
    String word = words.get(index);
    for (int end = 2; end <= word.length(); end++) {
      String name = "-" + word.charAt(end - 1);
      if (!tool.takesValue.contains(name)) {
        options.add(new Given(name, "", index, end));
      } else if (end == word.length()) {
        return readValue(name, index + 1);
      } else {
        options.add(new Given(name, word.substring(end), index, end));
        break;
      }
    }
    return index + 1;
  }

  private int readValue(String name, int index) {
    if (index < words.size()) {
      options.add(new Given(name, words.get(index), index, 0));
    }
    return index + 1;
  }

  List<String> operands() {
    return operands;
  }

  /** The last value that one of these options was given. */
  Optional<String> value(List<String> names) {
    return Optional.ofNullable(last(names)).map(Given::value);
  }

  private @Nullable Given last(List<String> names) {
    Given last = null;
    for (Given option : options) {
      last = names.contains(option.name()) ? option : last;
    }
    return last;
  }

  /** The words of the script that the tool was given, without quotes. */
  List<String> scriptWords() {
    return List.of(value(tool.scriptOptions).orElse("").split("[\\s;&|()'\"]+", -1));
  }

  /** The first of these options, operands, words of the script and {@code $VARIABLES} present. */
  Optional<String> firstOf(List<String> names) {
    return names.stream()
        .filter(
            name ->
                last(List.of(name)) != null
                    || operands.contains(name)
                    || scriptWords().contains(name)
                    || (name.startsWith("$") && environment.get(name.substring(1)).isPresent()))
        .findFirst();
  }

  /** The streams that the user asked for, or else the most that the tool can use. */
  int maxStreams() {
    return value(tool.streamOptions())
        .filter(text -> text.matches("[0-9]{1,4}"))
        .map(text -> Math.max(1, Integer.parseInt(text)))
        .orElse(tool.maxStreams);
  }

  /** The line with the advised words, which come first, so that a tool's "last wins" agrees. */
  List<String> advised(Advice advice, int maxStreams) {
    int streams = Math.min(advice.streams(), maxStreams);
    int bufferBytes = Math.min(advice.bufferBytes(), tool.maxBufferBytes);
    long shareBytes = advice.windowBytes().orElse(0) / streams;
    long roundedShareBytes = (shareBytes / SHARE_STEP_BYTES + 1) * SHARE_STEP_BYTES;
    long chunkMib =
        Math.max(MIN_CHUNK_BYTES, Math.min(MAX_CHUNK_BYTES, ROUND_TRIPS_PER_CHUNK * shareBytes))
            >> 20;
    List<String> variables = new ArrayList<>();
    List<String> flags = new ArrayList<>();
    for (Addition addition : tool.additions) {
      boolean wanted = addition.forStreams() ? streams > tool.defaultStreams : bufferBytes > 0;
      if (!wanted || firstOf(addition.unless()).isPresent()) {
        continue;
      }
      boolean leading = true;
      for (String template : addition.words()) {
        String word =
            template
                .replace(WrapTable.STREAMS, Integer.toString(streams))
                .replace(WrapTable.BUFFER, Integer.toString(bufferBytes))
                .replace(WrapTable.SHARE, Long.toString(roundedShareBytes))
                .replace(WrapTable.CHUNK, Long.toString(chunkMib << 20));
        leading = leading && VARIABLE.matcher(word).matches();
        if (!leading) {
          flags.add(word);
        } else if (environment.get(word.substring(0, word.indexOf('='))).isEmpty()) {
          variables.add(word);
        }
      }
    }
    List<String> line = withFlags(flags);
    if (!variables.isEmpty()) {
      line.addAll(0, variables);
      line.add(0, "env");
    }
    return line;
  }

  private List<String> withFlags(List<String> flags) {
    List<String> line = new ArrayList<>(words);
    Given script = last(tool.scriptOptions);
    if (flags.isEmpty() || tool.scriptOptions.isEmpty()) {
      line.addAll(1, flags);
    } else if (script == null) {
      line.addAll(1, List.of(tool.scriptOptions.get(0), String.join(" ", flags)));
    } else {
      String option = words.get(script.word()).substring(0, script.offset());
      line.set(script.word(), option + String.join(" ", flags) + " " + script.value());
    }
    return line;
  }
}
