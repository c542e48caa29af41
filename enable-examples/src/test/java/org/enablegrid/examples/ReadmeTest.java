package org.enablegrid.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
  private static final String PROGRAM =
      """
      import java.nio.file.*;
      import java.time.*;
      import org.enablegrid.*;
      import org.enablegrid.model.*;
      import org.enablegrid.transfer.*;
      import org.enablegrid.transfer.model.*;

      class Snippet {
        void run() throws Exception {
      %s
        }
      }
      """;

  @Test
  void everyJavaSnippetCompiles(@TempDir Path directory) throws IOException {
    List<String> snippets =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../README.md")))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(snippets).isNotEmpty();
    for (String snippet : snippets) {
      Path source =
          Files.writeString(directory.resolve("Snippet.java"), PROGRAM.formatted(snippet));
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      int status =
          ToolProvider.getSystemJavaCompiler()
              .run(null, errors, errors, "-proc:none", source.toString());
      assertThat(status).as(errors.toString(UTF_8)).isZero();
    }
  }
}
