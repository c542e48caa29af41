package org.enablegrid.transfer.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Properties;

/**
 * One HTML file that holds its charting library, script, style and data, and fetches nothing.
 *
 * <p>A page is three resources beside a class: {@code NAME.html}, the body's markup, {@code
 * NAME.css} and {@code NAME.js}. They come after uPlot and after {@code page.css} and {@code
 * page.js}, which all pages share. Users' text enters only as the title and as data.
 */
public final class Page {
  private static final String UPLOT = "org.webjars.npm/uplot";

  private final String body;
  private final String style;
  private final String script;

  private Page(String body, String style, String script) {
    this.body = body;
    this.style = style;
    this.script = script;
  }

  /**
   * Reads a page's resources.
   *
   * @throws IOException if the optional charting library is missing
   */
  public static Page load(Class<?> neighbour, String name) throws IOException {
    String uplot = uplotDirectory();
    return new Page(
        read(neighbour, name + ".html"),
        String.join(
            "\n",
            read(Page.class, uplot + "dist/uPlot.min.css"),
            read(Page.class, "page.css"),
            read(neighbour, name + ".css")),
        String.join(
            "\n",
            "/*! uPlot\n" + read(Page.class, uplot + "LICENSE") + "*/",
            read(Page.class, uplot + "dist/uPlot.iife.min.js"),
            "(() => {",
            read(Page.class, "page.js"),
            read(neighbour, name + ".js"),
            "})();"));
  }

  /**
   * The whole page, in UTF-8.
   *
   * @param data what {@link Json} can write; the script has it as {@code data}
   */
  public byte[] render(String title, Map<String, ?> data) {
    return """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="%s">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <link rel="icon" href="data:,">
        <title>%s</title>
        <style>%s</style>
        </head>
        <body>
        %s
        <script type="application/json" id="data">%s</script>
        <script>%s</script>
        </body>
        </html>
        """
        .formatted(
            contentSecurityPolicy(),
            title.replace("&", "&amp;").replace("<", "&lt;"),
            style,
            body,
            // JSON has a '<' only inside strings, where an escape cannot end the element.
            Json.write(data).replace("<", "\\u003c"),
            script)
        .getBytes(UTF_8);
  }

  /** Lets only this script and this style run, and lets the script ask only the page's server. */
  public String contentSecurityPolicy() {
    return "default-src 'none'; script-src "
        + hash(script)
        + "; style-src "
        + hash(style)
        + "; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'";
  }

  private static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }

  /** A WebJar's files lie under its version, which the application's build may have chosen. */
  private static String uplotDirectory() throws IOException {
    try (InputStream in =
        Page.class.getResourceAsStream("/META-INF/maven/" + UPLOT + "/pom.properties")) {
      if (in == null) {
        throw new IOException(
            "charts need the optional dependency "
                + UPLOT.replace('/', ':')
                + "; add it to the class path");
      }
      Properties properties = new Properties();
      properties.load(in);
      return "/META-INF/resources/webjars/uplot/" + properties.getProperty("version") + "/";
    }
  }

  private static String read(Class<?> neighbour, String name) throws IOException {
    try (InputStream in = neighbour.getResourceAsStream(name)) {
      if (in == null) {
        throw new IOException("the resource " + name + " is missing from the class path");
      }
      // A browser hashes a script after it has made the same change.
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }
}
