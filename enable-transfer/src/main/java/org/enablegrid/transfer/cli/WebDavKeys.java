package org.enablegrid.transfer.cli;

import java.nio.file.Path;
import java.util.List;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TokenIssuer;

/** The configuration keys that concern HTTPS clients: certificates, and issuers of tokens. */
final class WebDavKeys {
  static final Setting<List<String>> HOST_NAMES = new Setting<>("host-names", Assignment::items);
  static final Setting<Path> CERTIFICATE = new Setting<>("tls-certificate", OsText::toPath);
  static final Setting<Path> KEY = new Setting<>("tls-key", OsText::toPath);
  static final Setting<TokenIssuer> ISSUER = Setting.repeatable("issuer", WebDavKeys::issuer);

  static final List<Setting<?>> ALL = List.of(HOST_NAMES, CERTIFICATE, KEY, ISSUER);

  private WebDavKeys() {}

  static void apply(Config config, TransferServer.Builder server) {
    config.forEach(HOST_NAMES, names -> server.advice(port -> port.hostNames(names)));
    config.forEach(
        CERTIFICATE,
        chain -> {
          Path key = config.resolve(required(config, KEY));
          server.advice(port -> port.certificate(config.resolve(chain), key));
        });
    config.forEach(KEY, key -> required(config, CERTIFICATE));
    config.forEach(
        ISSUER,
        issuer ->
            server.issuer(
                issuer.keyFile().map(config::resolve).map(issuer::withKeyFile).orElse(issuer)));
  }

  private static Path required(Config config, Setting<Path> partner) {
    return config
        .get(partner)
        .orElseThrow(() -> new IllegalArgumentException("give " + partner.key() + " too"));
  }

  private static TokenIssuer issuer(String text) {
    AdviceValues.Entry entry =
        AdviceValues.Entry.parse(text, List.of("base", "audience", "keys", "third-party"));
    String base = entry.options().get("base");
    if (entry.subjects().size() > 1 || base == null || base.isEmpty()) {
      throw new IllegalArgumentException(
          "give one URL and its directory, as in 'https://iam.example.org/ base=/cms'");
    }
    TokenIssuer issuer = TokenIssuer.of(entry.subjects().get(0), FilePath.of(base));
    issuer = entry.apply(issuer, "audience", (it, all) -> it.withAudiences(Assignment.items(all)));
    issuer = entry.apply(issuer, "keys", (it, file) -> it.withKeyFile(OsText.toPath(file)));
    return entry.apply(
        issuer, "third-party", (it, word) -> it.withThirdPartyCopy(Choices.yesOrNo(word)));
  }
}
