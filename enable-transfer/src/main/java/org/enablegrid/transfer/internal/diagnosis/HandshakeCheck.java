package org.enablegrid.transfer.internal.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.model.Finding;

/** Finds what the handshake lacked, and whose doing that is. */
final class HandshakeCheck {
  /** IPv6's smallest MTU, which tunnels keep to as well. */
  static final int SMALL_MTU_BYTES = 1280;

  /** What that leaves after IPv6, TCP and timestamps. */
  private static final int SMALL_MSS_BYTES = SMALL_MTU_BYTES - 72;

  private static final int HEADER_BYTES = 52;
  private static final int ETHERNET_MTU_BYTES = 1500;

  private HandshakeCheck() {}

  static List<Fault> faults(Passage receive, Passage send) {
    Passage known = send.untuned().hasTcpInfo() ? send : receive;
    if (!known.untuned().hasTcpInfo()) {
      return List.of();
    }
    List<Fault> faults = new ArrayList<>();
    for (TcpOption option : TcpOption.values()) {
      if (!option.isAgreed(known.untuned().handshake())) {
        faults.addAll(blame(option, List.of(send.sender(), send.receiver())));
      }
    }
    faults.addAll(smallPackets(List.of(send, receive)));
    return faults;
  }

  private static List<Fault> blame(TcpOption option, List<Passage.End> ends) {
    List<Fault> faults = new ArrayList<>();
    Fault otherwise = option.stripped();
    for (Passage.End end : ends) {
      Optional<HostFacts.Tcp> tcp = end.facts().tcp();
      if (tcp.isEmpty()) {
        otherwise = option.notOfferedBy(end.host());
      } else if (!option.isOffered(tcp.get())) {
        faults.add(option.offAt(end.host()));
      }
    }
    return faults.isEmpty() ? List.of(otherwise) : faults;
  }

  private static List<Fault> smallPackets(List<Passage> passages) {
    int mssBytes =
        passages.stream()
            .filter(passage -> passage.untuned().hasTcpInfo())
            .mapToInt(passage -> passage.untuned().handshake().mssBytes())
            .min()
            .orElseThrow();
    if (mssBytes >= SMALL_MSS_BYTES) {
      return List.of();
    }
    String seen = "packets carry " + mssBytes + " bytes, ";
    List<Fault> faults = new ArrayList<>();
    for (Passage passage : passages) {
      Passage.End end = passage.sender();
      int advertisedBytes = passage.untuned().handshake().advertisedMssBytes();
      if (isSmall(end.facts().link())) {
        faults.add(smallMtu(end.host(), end.facts().link(), seen + "as "));
      } else if (advertisedBytes > 0 && advertisedBytes < SMALL_MSS_BYTES) {
        faults.add(
            Fault.of(
                Finding.Code.SMALL_MSS,
                end.host(),
                seen + "as the route of " + Words.host(end.host()) + " allows no more",
                "take 'mtu' or 'advmss' off the route that 'ip route get' shows for the peer"));
      }
    }
    if (faults.isEmpty()) {
      faults.add(
          Fault.of(
              Finding.Code.SMALL_MSS,
              Finding.Host.PATH,
              seen + "though both hosts allow more",
              "find the tunnel or MSS clamp between them with tracepath, and raise its MTU"));
    }
    return faults;
  }

  static boolean isSmall(HostFacts.Link link) {
    return link.mtuBytes() > 0 && link.mtuBytes() < SMALL_MTU_BYTES;
  }

  static Fault smallMtu(Finding.Host host, HostFacts.Link link, String lead) {
    return Fault.ofSetting(
        Finding.Code.SMALL_MSS,
        host,
        lead + link.name() + " has an MTU of " + link.mtuBytes(),
        "ip link set dev " + link.name() + " mtu " + ETHERNET_MTU_BYTES);
  }

  /** What Ethernet's packets would add to a full link's payload: 6% over an MTU of 576. */
  static double gainOfFullPackets(Flow flow) {
    double mssBytes = flow.handshake().mssBytes();
    return flow.hasTcpInfo() && mssBytes < SMALL_MSS_BYTES
        ? (1 - (double) HEADER_BYTES / ETHERNET_MTU_BYTES) * (1 + HEADER_BYTES / mssBytes)
        : 1;
  }
}
