package org.enablegrid.transfer.cli;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.enablegrid.transfer.model.Location;

/** Chooses a URL's proxy by {@code https_proxy}, {@code http_proxy} and {@code no_proxy}. */
record HttpProxies(Environment environment) implements Function<URI, Optional<URI>> {
  @Override
  public Optional<URI> apply(URI url) {
    String variable = url.getScheme() + "_proxy";
    // As in curl, HTTP_PROXY is ignored: a web server sets it from its caller's Proxy header.
    Optional<String> proxy =
        url.getScheme().equals("http") ? environment.get(variable) : inEitherCase(variable);
    return proxy.filter(any -> !isExempt(url)).map(text -> parse(variable, text.strip()));
  }

  private boolean isExempt(URI url) {
    return new HostList(inEitherCase("no_proxy").orElse("")).includes(url);
  }

  private Optional<String> inEitherCase(String variable) {
    return environment.get(variable).or(() -> environment.get(variable.toUpperCase(Locale.ROOT)));
  }

  private static URI parse(String variable, String text) {
    String url = text.contains("://") ? text : "http://" + text;
    try {
      return Location.parse(url)
          .server()
          .filter(server -> server.getScheme().equals("http"))
          .orElseThrow(IllegalArgumentException::new);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          variable + " names no HTTP proxy; write http://HOST:PORT", e);
    }
  }
}
