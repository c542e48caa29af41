package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A configuration file, checked whole when it is read. Immutable: to reload, read it again. */
final class Config {
  private final Map<String, List<Assignment>> assignments;
  private final Path file;
  private final Path userHome;

  private Config(Map<String, List<Assignment>> assignments, Path file, Path userHome) {
    this.file = file;
    this.assignments = assignments;
    this.userHome = userHome;
  }

  static Config empty() {
    return new Config(Map.of(), Path.of(""), Path.of(""));
  }

  /**
   * Reads a file.
   *
   * @throws UsageException with the file and line of the first mistake
   */
  static Config read(Path file, Environment environment) throws IOException {
    Map<String, List<Assignment>> assignments = new HashMap<>();
    for (Assignment assignment : Assignment.readAll(file)) {
      Setting<?> setting = settingOf(assignment);
      Object value = parse(setting, assignment);
      List<Assignment> lines =
          assignments.computeIfAbsent(assignment.key(), key -> new ArrayList<>());
      lines.add(assignment);
      Assignment earlier = lines.get(0);
      if (!setting.repeats() && !value.equals(parse(setting, earlier))) {
        throw assignment.error(
            assignment.key() + " has another value on line " + earlier.line() + "; keep one");
      }
    }
    return new Config(assignments, file, environment.userHome());
  }

  boolean isEmpty() {
    return assignments.isEmpty();
  }

  <T> Optional<T> get(Setting<T> setting) {
    List<Assignment> lines = assignments.get(setting.key());
    return lines == null ? Optional.empty() : Optional.of(parse(setting, lines.get(0)));
  }

  /**
   * Passes on the value of each line of a repeatable setting.
   *
   * @param action throws IllegalArgumentException, which becomes an error at that line
   */
  <T> void forEach(Setting<T> setting, Consumer<T> action) {
    Setting<T> acting =
        new Setting<>(
            setting.key(),
            setting
                .parser()
                .andThen(
                    value -> {
                      action.accept(value);
                      return value;
                    }));
    assignments.getOrDefault(setting.key(), List.of()).forEach(line -> parse(acting, line));
  }

  /**
   * The setting's value after a check that only its user can make, such as a look-up.
   *
   * @param check throws IllegalArgumentException, which becomes an error at the setting's line
   */
  <T, R> Optional<R> check(Setting<T> setting, Function<T, R> check) {
    return get(new Setting<>(setting.key(), setting.parser().andThen(check)));
  }

  /** A path in the file starts from the file's own directory, or with {@code ~} from the user's. */
  Path resolve(Path path) {
    if (!path.startsWith("~")) {
      return file.resolveSibling(path);
    }
    int names = path.getNameCount();
    return names == 1 ? userHome : userHome.resolve(path.subpath(1, names));
  }

  private static Setting<?> settingOf(Assignment assignment) {
    List<String> keys = new ArrayList<>();
    List<Setting<?>> all = new ArrayList<>(Setting.ALL);
    all.addAll(AdviceKeys.ALL);
    all.addAll(WebDavKeys.ALL);
    all.addAll(GuardKeys.ALL);
    for (Setting<?> setting : all) {
      if (setting.key().equals(assignment.key())) {
        return setting;
      }
      keys.add(setting.key());
    }
    throw assignment.unknownKey(keys);
  }

  private static <T> T parse(Setting<T> setting, Assignment assignment) {
    if (assignment.value().isEmpty()) {
      throw assignment.error(setting.key() + " has no value; give one or remove the line");
    }
    try {
      return setting.parser().apply(assignment.value());
    } catch (IllegalArgumentException e) {
      throw assignment.error(setting.key() + ": " + e.getMessage());
    }
  }
}
