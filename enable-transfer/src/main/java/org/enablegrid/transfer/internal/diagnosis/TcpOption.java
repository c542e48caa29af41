package org.enablegrid.transfer.internal.diagnosis;

import org.enablegrid.transfer.model.Finding;

/** An option that both ends must offer, and that nothing between them may strip. */
enum TcpOption {
  SACK(Finding.Code.SACK_OFF, "tcp_sack", "selective acknowledgements"),
  TIMESTAMPS(Finding.Code.TIMESTAMPS_OFF, "tcp_timestamps", "timestamps"),
  WINDOW_SCALING(Finding.Code.WINDOW_SCALING_OFF, "tcp_window_scaling", "window scaling");

  private final Finding.Code code;
  private final String setting;
  private final String title;

  TcpOption(Finding.Code code, String setting, String title) {
    this.code = code;
    this.setting = "net.ipv4." + setting;
    this.title = title;
  }

  boolean isAgreed(Flow.Handshake handshake) {
    return switch (this) {
      case SACK -> handshake.sack();
      case TIMESTAMPS -> handshake.timestamps();
      case WINDOW_SCALING -> handshake.windowScaling();
    };
  }

  boolean isOffered(HostFacts.Tcp tcp) {
    return switch (this) {
      case SACK -> tcp.sack();
      case TIMESTAMPS -> tcp.timestamps();
      case WINDOW_SCALING -> tcp.windowScaling();
    };
  }

  Fault offAt(Finding.Host host) {
    return Fault.ofSetting(
        code,
        host,
        setting + " is 0, so connections run without " + title,
        "sysctl -w " + setting + "=1");
  }

  /** For a host whose settings cannot be read. */
  Fault notOfferedBy(Finding.Host host) {
    return Fault.of(
        code,
        host,
        "connections run without " + title + ", which the other host offers",
        "turn on " + title + " in the TCP of " + Words.host(host));
  }

  Fault stripped() {
    return Fault.of(
        code,
        Finding.Host.PATH,
        "both hosts offer " + title + ", yet connections run without",
        "have the firewall or proxy between them pass this TCP option");
  }
}
