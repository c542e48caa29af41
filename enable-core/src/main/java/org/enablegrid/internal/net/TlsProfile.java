package org.enablegrid.internal.net;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.OpenSslContextOption;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import java.util.List;
import javax.net.ssl.SSLException;

/** The TLS settings that both ends share. */
public final class TlsProfile {
  static final String PROTOCOL = "TLSv1.3";

  /** The fastest first, on processors with AES instructions. */
  private static final List<String> CIPHERS =
      List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

  private TlsProfile() {}

  /** Chooses BoringSSL where the network has it. What is then built must be released. */
  public static SslContextBuilder withProvider(SslContextBuilder builder, Network network) {
    return network.hasNativeTls()
        ? builder
            .sslProvider(SslProvider.OPENSSL_REFCNT)
            .option(OpenSslContextOption.USE_TASKS, false)
        : builder.sslProvider(SslProvider.JDK);
  }

  /**
   * Builds a context, which the caller must release. Take handlers from its {@code newHandler}:
   * with BoringSSL they process many records in a call, where one made from {@code newEngine} takes
   * one.
   */
  static SslContext build(SslContextBuilder builder, Network network, String... alpn) {
    try {
      return withProvider(builder, network)
          .protocols(PROTOCOL)
          .ciphers(CIPHERS)
          .applicationProtocolConfig(
              new ApplicationProtocolConfig(
                  ApplicationProtocolConfig.Protocol.ALPN,
                  ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                  ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                  alpn))
          .build();
    } catch (SSLException e) {
      throw new UncheckedIOException("this Java runtime cannot provide TLS 1.3", e);
    }
  }
}
