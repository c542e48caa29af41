package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteVariablesTest {
  @TempDir Path directory;
  private final Map<String, String> variables = new HashMap<>();
  private LocalSite lab;
  private String token;

  @BeforeEach
  void start() throws IOException {
    lab = LocalSite.start(directory);
    token = Files.readString(lab.token()).strip();
    Files.writeString(lab.root().resolve("events"), "data");
  }

  @AfterEach
  void stop() {
    lab.close();
  }

  private Run egrid(String line) {
    Run run = Run.of(lab.home(), variables, line.split(" "));
    assertThat(run.out() + run.err()).doesNotContain(token.substring(token.length() - 40));
    return run;
  }

  @Test
  void theEnvironmentAloneNamesASite() {
    variables.put("EGRID_SITE_T2_DE_HOSTS", " " + lab.host() + "\r");
    variables.put(
        "EGRID_SITE_T2_DE_TOKEN", token.substring(0, 50) + "\r\n " + token.substring(50) + "\r\n");
    variables.put("EGRID_SITE_UNSET_HOSTS", "");
    variables.put("EGRID_SITE_HOSTS", "localhost");

    egrid("cp t2-de:events copy").succeeds();

    assertThat(directory.resolve("copy")).hasContent("data");
    assertThat(egrid("site list").succeeds().out())
        .isEqualTo("lab    " + lab.host() + "\nt2_de  " + lab.host() + "\n");
    egrid("site remove t2_de").fails(2, "unset EGRID_SITE_T2_DE_HOSTS");
    assertThat(lab.home().resolve("sites").toFile().list()).containsExactly("lab.site");
  }

  @Test
  void aVariableOverridesOnlyItsPartOfAStoredSite() throws IOException {
    variables.put("EGRID_SITE_MOVED_HOSTS", lab.host());
    assertThat(egrid("site add Moved 127.0.0.1:1 --token-file server/token").succeeds().err())
        .contains("EGRID_SITE_MOVED_HOSTS is set");
    assertThat(egrid("ls Moved:").succeeds().out()).isEqualTo("events\n");
    assertThat(egrid("site list").out()).hasLineCount(2);

    Files.writeString(
        lab.home().resolve("sites/lab.site"), "version = 1\ntoken = old\nhosts = " + lab.host());
    variables.put("EGRID_SITE_LAB_TOKEN_FILE", "server/token");
    assertThat(egrid("ls lab:").succeeds().out()).isEqualTo("events\n");
  }

  @ParameterizedTest
  @CsvSource({"TOKENFILE, TOKEN_FILE", "TOKEN_PATH, TOKEN_FILE", "HOST, HOSTS"})
  void aMisspeltVariableDoesNotLeaveWhatIsStoredInUse(String typed, String meant) {
    variables.put("EGRID_SITE_LAB_" + typed, "other");
    egrid("ls lab:").fails(2, "did you mean EGRID_SITE_LAB_" + meant + "?");
  }

  @Test
  void aMistakeNamesItsVariable() {
    variables.put("EGRID_SITE_A_TOKEN", token);
    egrid("ls a:").fails(2, "no hosts; set EGRID_SITE_A_HOSTS");
    variables.put("EGRID_SITE_A_HOSTS", token);
    egrid("ls a:").fails(2, "EGRID_SITE_A_HOSTS takes the site's hosts");
    variables.put("EGRID_SITE_A_HOSTS", "localhost:port");
    egrid("ls a:").fails(2, "EGRID_SITE_A_HOSTS: ", "port");
    variables.put("EGRID_SITE_A_HOSTS", lab.host());
    variables.put("EGRID_SITE_A_TOKEN", "server/token");
    egrid("ls a:").fails(2, "EGRID_SITE_A_TOKEN: ");
    variables.put("EGRID_SITE_A_TOKEN_FILE", token);
    egrid("ls a:").fails(2, "both set");
    variables.remove("EGRID_SITE_A_TOKEN");
    egrid("ls a:").fails(2, "EGRID_SITE_A_TOKEN_FILE takes the name of a file");
    variables.put("EGRID_SITE_A_TOKEN_FILE", "none");
    egrid("ls a:").fails(1, "EGRID_SITE_A_TOKEN_FILE: ", "no such file");
    variables.remove("EGRID_SITE_A_TOKEN_FILE");
    assertThat(egrid("site list").fails(3, "no token; set EGRID_SITE_A_TOKEN").out())
        .startsWith("lab");
  }
}
