package org.enablegrid.transfer.cli;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Man pages, made from the commands' own definitions. */
final class ManPages {
  private static final String REFERENCE =
      """
      .SH ENVIRONMENT
      .TP
      .B EGRID_HOME
      Holds the configuration, sites, keys and cache, in place of the XDG directories.
      .TP
      .BI EGRID_SITE_ NAME _HOSTS
      A site's hosts. NAME is the site's name in capitals, with _ for each dot and dash.
      .TP
      .BI EGRID_SITE_ NAME "_TOKEN, EGRID_SITE_" NAME _TOKEN_FILE
      Its token, or a file that holds it.
      .TP
      .B EGRID_DEBUG
      Set to 1, adds debug logging and stack traces.
      .TP
      .B JAVA_HOME, EGRID_JAVA_OPTS
      The Java to use, and more options for it.
      .SH SEE ALSO
      The manual, which is installed in
      .IR share/doc/egrid .
      """;

  private final String version;

  ManPages(String version) {
    this.version = version;
  }

  /** The source of each page, by its file's name. */
  Map<String, String> all() {
    Map<String, String> pages = new TreeMap<>();
    pages.put("egrid.1", overview());
    for (Commands command : Commands.values()) {
      pages.put(name(command) + ".1", page(command));
    }
    return pages;
  }

  private String overview() {
    StringBuilder page = head("egrid", Help.SUMMARY);
    page.append(".B egrid\nCOMMAND [OPTIONS] [ARGUMENTS]\n.SH DESCRIPTION\n");
    appendParagraphs(page, Help.FOOTER);
    page.append(".SH COMMANDS\n");
    for (Commands command : Commands.values()) {
      page.append(".TP\n.BR ")
          .append(escape(name(command)))
          .append(" (1)\n")
          .append(line(command.summary()));
    }
    return page + REFERENCE;
  }

  private String page(Commands command) {
    Syntax syntax = command.create().syntax();
    StringBuilder page = head(name(command), command.summary());
    page.append(".B egrid ").append(escape(command.title())).append('\n');
    page.append(line("[OPTIONS] " + String.join(" ", syntax.operands())));
    page.append(".SH DESCRIPTION\n");
    appendParagraphs(page, command.summary() + "\n" + syntax.details());
    page.append(".SH OPTIONS\n");
    for (Option option : syntax.options()) {
      page.append(".TP\n\\fB").append(escape(String.join(", ", option.names()))).append("\\fR");
      page.append(option.isFlag() ? "\n" : " \\fI" + escape(option.label()) + "\\fR\n");
      page.append(line(option.description()));
    }
    return page + ".SH SEE ALSO\n.BR egrid (1)\n";
  }

  private StringBuilder head(String name, String summary) {
    return new StringBuilder(
        """
        .TH %s 1 "" "egrid %s" "Enable"
        .nh
        .ad l
        .SH NAME
        %s \\- %s
        .SH SYNOPSIS
        """
            .formatted(name.toUpperCase(Locale.ROOT), version, name, escape(summary)));
  }

  private static void appendParagraphs(StringBuilder page, String text) {
    page.append(text.strip().lines().map(ManPages::line).collect(Collectors.joining(".PP\n")));
  }

  private static String name(Commands command) {
    return "egrid-" + command.title().replace(' ', '-');
  }

  /** A line of text, which is not taken for a request even if it starts with a dot. */
  static String line(String text) {
    return "\\&" + escape(text.strip()) + "\n";
  }

  /** Keeps what a reader may paste into a shell from becoming typography. */
  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replace("~", "\\(ti")
        .replace("^", "\\(ha");
  }
}
