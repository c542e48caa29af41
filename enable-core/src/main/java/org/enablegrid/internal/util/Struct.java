package org.enablegrid.internal.util;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Typed access to a JSON object or XML-RPC struct from outside. A missing member or a wrong type is
 * an {@link IllegalArgumentException} that names the member.
 */
public final class Struct {
  private final Map<?, ?> members;

  private Struct(Map<?, ?> members) {
    this.members = members;
  }

  public static Struct of(Object value) {
    if (value instanceof Map<?, ?> members) {
      return new Struct(members);
    }
    throw new IllegalArgumentException("expected a struct of named members");
  }

  public boolean has(String name) {
    return members.containsKey(name);
  }

  /** Refuses any other member, so that a misspelt one is not silently ignored. */
  public Struct allowOnly(List<String> names) {
    for (Object name : members.keySet()) {
      if (!names.contains(name.toString())) {
        throw new IllegalArgumentException(
            "'" + name + "' is not understood; the members are " + String.join(", ", names));
      }
    }
    return this;
  }

  public String text(String name) {
    if (members.get(name) instanceof String text) {
      return text;
    }
    throw expected(name, "a string");
  }

  public String text(String name, String fallback) {
    return has(name) ? text(name) : fallback;
  }

  public double number(String name) {
    if (members.get(name) instanceof Number number && Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    throw expected(name, "a number");
  }

  public double number(String name, double fallback) {
    return has(name) ? number(name) : fallback;
  }

  public boolean flag(String name, boolean fallback) {
    if (members.get(name) instanceof Boolean flag) {
      return flag;
    }
    if (has(name)) {
      throw expected(name, "true or false");
    }
    return fallback;
  }

  public Struct struct(String name) {
    if (members.get(name) instanceof Map<?, ?> inner) {
      return new Struct(inner);
    }
    throw expected(name, "a struct");
  }

  /** Returns an array's items; none if it is absent. */
  public List<?> list(String name) {
    Object value = members.get(name);
    if (value == null) {
      return List.of();
    }
    if (value instanceof Object[] items) {
      return Arrays.asList(items);
    }
    if (value instanceof List<?> items) {
      return items;
    }
    throw expected(name, "an array");
  }

  public List<String> texts(String name) {
    List<String> texts = new ArrayList<>();
    for (Object item : list(name)) {
      if (!(item instanceof String text)) {
        throw expected(name, "an array of strings");
      }
      texts.add(text);
    }
    return texts;
  }

  /** Returns the constant that a member names, in any letter case. */
  public <E extends Enum<E>> E choice(String name, E[] choices) {
    String given = text(name);
    StringJoiner names = new StringJoiner(" or ");
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(given)) {
        return choice;
      }
      names.add(nameOf(choice));
    }
    throw expected(name, names.toString());
  }

  /** Returns the form of a constant that {@link #choice} reads. */
  public static String nameOf(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  private static IllegalArgumentException expected(String name, String what) {
    return new IllegalArgumentException("'" + name + "' must be " + what);
  }
}
