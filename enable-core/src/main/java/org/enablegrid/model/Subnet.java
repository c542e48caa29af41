package org.enablegrid.model;

import java.net.InetAddress;
import java.util.Arrays;
import java.util.Optional;
import org.enablegrid.internal.util.Addresses;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 network. Immutable, and compared by value. */
public final class Subnet {
  private final byte[] network;
  private final int prefixLength;

  private Subnet(byte[] network, int prefixLength) {
    this.network = network;
    this.prefixLength = prefixLength;
  }

  /**
   * Reads {@code 192.0.2.0/24}, {@code 2001:db8::/32} or a single address. Looks up no name.
   *
   * @throws IllegalArgumentException if the text is none of those, or its address has bits past the
   *     prefix
   */
  public static Subnet parse(String text) {
    String[] parts = text.strip().split("/", -1);
    Optional<InetAddress> address = Addresses.literal(parts[0]);
    if (address.isEmpty()
        || parts.length > 2
        || (parts.length == 2 && !Addresses.isSmallNumber(parts[1]))) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a network; write it as 192.0.2.0/24 or 2001:db8::/32");
    }
    Subnet subnet =
        parts.length == 1 ? of(address.get()) : of(address.get(), Integer.parseInt(parts[1]));
    // A digit lost from 192.0.2.7/32 would admit a quarter of the internet.
    if (!Arrays.equals(subnet.network, address.get().getAddress())) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' would stand for all of "
              + subnet
              + "; write that, or correct the length");
    }
    return subnet;
  }

  /** Returns the network of one address alone. */
  public static Subnet of(InetAddress address) {
    return of(address, address.getAddress().length * 8);
  }

  /**
   * Returns the network that shares an address's first bits.
   *
   * @throws IllegalArgumentException if the address does not have that many
   */
  public static Subnet of(InetAddress address, int prefixLength) {
    byte[] bytes = address.getAddress();
    if (prefixLength < 0 || prefixLength > bytes.length * 8) {
      throw new IllegalArgumentException(
          "the prefix length of "
              + address.getHostAddress()
              + " must be from 0 to "
              + bytes.length * 8
              + ", not "
              + prefixLength);
    }
    for (int i = 0; i < bytes.length; i++) {
      int kept = Math.max(0, Math.min(8, prefixLength - 8 * i));
      bytes[i] = (byte) (bytes[i] & (0xff00 >> kept));
    }
    return new Subnet(bytes, prefixLength);
  }

  /** Returns the number of leading bits that its addresses share. */
  public int prefixLength() {
    return prefixLength;
  }

  /** Returns whether the address lies in this network. */
  public boolean contains(InetAddress address) {
    return address.getAddress().length == network.length && equals(of(address, prefixLength));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Subnet that
        && prefixLength == that.prefixLength
        && Arrays.equals(network, that.network);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(network) + prefixLength;
  }

  /** Returns the form that {@link #parse} reads. */
  @Override
  public String toString() {
    return Addresses.of(network).getHostAddress() + "/" + prefixLength;
  }
}
