package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.enablegrid.transfer.model.Site;

/**
 * Sites that the environment gives, or amends: {@code EGRID_SITE_CERN_HOSTS}, and {@code
 * EGRID_SITE_CERN_TOKEN} or {@code EGRID_SITE_CERN_TOKEN_FILE}.
 */
final class SiteVariables {
  private static final String PREFIX = "EGRID_SITE_";
  private static final String HOSTS = "_HOSTS";
  private static final String TOKEN = "_TOKEN";
  private static final String TOKEN_FILE = "_TOKEN_FILE";
  private static final List<String> SUFFIXES = List.of(HOSTS, TOKEN, TOKEN_FILE);

  private final Environment environment;

  SiteVariables(Environment environment) {
    this.environment = environment;
  }

  /** The names, in lower case, of the sites that have hosts here and none of these names. */
  List<String> namesBesides(List<String> known) {
    List<String> names = new ArrayList<>();
    for (String variable : environment.variables().keySet()) {
      int end = variable.length() - HOSTS.length();
      if (variable.startsWith(PREFIX) && end > PREFIX.length()) {
        String name = variable.substring(PREFIX.length(), end).toLowerCase(Locale.ROOT);
        if (variable.equals(variable(name, HOSTS))
            && firstSet(name).isPresent()
            && known.stream().noneMatch(other -> variable.equals(variable(other, HOSTS)))) {
          names.add(name);
        }
      }
    }
    return names;
  }

  /** One of the variables that are set for this site. */
  Optional<String> firstSet(String site) {
    for (String suffix : SUFFIXES) {
      if (SiteStore.isName(site) && value(site, suffix).isPresent()) {
        return Optional.of(variable(site, suffix));
      }
    }
    return Optional.empty();
  }

  /** The site, with what the variables give in place of what is stored. */
  Optional<Site> apply(String name, Optional<Site> stored) throws IOException {
    refuseMisspelt(name);
    if (firstSet(name).isEmpty()) {
      return stored;
    }
    String token =
        token(name)
            .or(() -> stored.map(site -> site.token().get()))
            .orElseThrow(
                () ->
                    lacks(
                        name,
                        "token",
                        variable(name, TOKEN) + " or " + variable(name, TOKEN_FILE)));
    List<String> hosts =
        hosts(name)
            .or(() -> stored.map(Site::hosts))
            .orElseThrow(() -> lacks(name, "hosts", variable(name, HOSTS)));
    try {
      return Optional.of(Site.of(name, hosts, () -> token));
    } catch (IllegalArgumentException e) {
      throw new UsageException(variable(name, HOSTS) + ": " + Failures.describe(e), e);
    }
  }

  /** Only near misses: Kubernetes, for one, sets variables after the names of services. */
  private void refuseMisspelt(String site) {
    for (String suffix : List.of("_HOST", "_TOKENFILE", "_TOKEN_PATH")) {
      if (SiteStore.isName(site) && value(site, suffix).isPresent()) {
        String meant = variable(site, Spelling.nearest(suffix, SUFFIXES).orElseThrow());
        throw new UsageException(
            variable(site, suffix) + " means nothing; did you mean " + meant + "?");
      }
    }
  }

  private Optional<List<String>> hosts(String site) {
    Optional<String> text = value(site, HOSTS);
    text.ifPresent(hosts -> TokenText.refuseIn(hosts, variable(site, HOSTS), "the site's hosts"));
    return text.map(Assignment::items);
  }

  private Optional<String> token(String site) throws IOException {
    Optional<String> text = value(site, TOKEN);
    Optional<String> file = value(site, TOKEN_FILE);
    if (file.isEmpty()) {
      return text.map(
          token ->
              TokenText.parse(token.lines().map(TextFile::trim).toList(), variable(site, TOKEN)));
    }
    String variable = variable(site, TOKEN_FILE);
    if (text.isPresent()) {
      throw new UsageException(
          variable(site, TOKEN) + " and " + variable + " are both set; unset one");
    }
    TokenText.refuseIn(file.get(), variable, "the name of a file");
    try {
      return Optional.of(
          TokenText.parse(TextFile.lines(environment.path(file.get())), OsText.show(file.get())));
    } catch (IOException e) {
      throw new IOException(variable + ": " + Failures.describe(e), e);
    }
  }

  private Optional<String> value(String site, String suffix) {
    return environment
        .get(variable(site, suffix))
        .map(TextFile::trim)
        .filter(text -> !text.isEmpty());
  }

  private static UsageException lacks(String site, String what, String variables) {
    return new UsageException(
        "the environment gives site " + site + " no " + what + "; set " + variables);
  }

  private static String variable(String site, String suffix) {
    return PREFIX + site.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_') + suffix;
  }
}
