package org.enablegrid.transfer.model;

import java.util.List;
import java.util.OptionalLong;
import org.enablegrid.model.Subnet;

/** What a server imposes on every token, by every protocol. Immutable. */
public final class ServerGuards {
  /** Imposes nothing. */
  public static final ServerGuards NONE = new ServerGuards(false, false, List.of(), 0, 0);

  private final boolean readOnly;
  private final boolean encryptionRequired;
  private final List<Subnet> allowedNetworks;
  private final long maxBytesPerSecond;
  private final long minFreeBytes;

  private ServerGuards(
      boolean readOnly,
      boolean encryptionRequired,
      List<Subnet> allowedNetworks,
      long maxBytesPerSecond,
      long minFreeBytes) {
    this.readOnly = readOnly;
    this.encryptionRequired = encryptionRequired;
    this.allowedNetworks = allowedNetworks;
    this.maxBytesPerSecond = maxBytesPerSecond;
    this.minFreeBytes = minFreeBytes;
  }

  /** Changes nothing under the root, whatever a token allows. */
  public ServerGuards withReadOnly(boolean only) {
    return new ServerGuards(
        only, encryptionRequired, allowedNetworks, maxBytesPerSecond, minFreeBytes);
  }

  /** Refuses every transfer whose files would reach or leave this host in the clear. */
  public ServerGuards withEncryptionRequired(boolean required) {
    return new ServerGuards(readOnly, required, allowedNetworks, maxBytesPerSecond, minFreeBytes);
  }

  /**
   * Takes connections, of any kind, only from these networks.
   *
   * @throws IllegalArgumentException if there is none
   */
  public ServerGuards withAllowedNetworks(List<Subnet> networks) {
    if (networks.isEmpty()) {
      throw new IllegalArgumentException("no network is allowed; name at least one");
    }
    return new ServerGuards(
        readOnly, encryptionRequired, List.copyOf(networks), maxBytesPerSecond, minFreeBytes);
  }

  /**
   * Caps the sum of all that transfers read and write.
   *
   * @throws IllegalArgumentException if the rate is not above 0
   */
  public ServerGuards withMaxBytesPerSecond(long rate) {
    if (rate <= 0) {
      throw new IllegalArgumentException("the total rate must be above 0, not " + rate);
    }
    return new ServerGuards(readOnly, encryptionRequired, allowedNetworks, rate, minFreeBytes);
  }

  /**
   * Writes no file that would leave less free. A storage of your own must implement {@code
   * freeBytes}.
   *
   * @throws IllegalArgumentException if the floor is negative
   */
  public ServerGuards withMinFreeBytes(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("the floor of free space cannot be " + bytes + " bytes");
    }
    return new ServerGuards(
        readOnly, encryptionRequired, allowedNetworks, maxBytesPerSecond, bytes);
  }

  public boolean readOnly() {
    return readOnly;
  }

  public boolean encryptionRequired() {
    return encryptionRequired;
  }

  /** Empty for all. */
  public List<Subnet> allowedNetworks() {
    return allowedNetworks;
  }

  /** Empty for no cap. */
  public OptionalLong maxBytesPerSecond() {
    return maxBytesPerSecond == 0 ? OptionalLong.empty() : OptionalLong.of(maxBytesPerSecond);
  }

  /** 0 for no floor. */
  public long minFreeBytes() {
    return minFreeBytes;
  }
}
