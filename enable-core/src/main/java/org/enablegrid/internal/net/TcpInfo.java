package org.enablegrid.internal.net;

import java.nio.ByteBuffer;

/**
 * The fields of Linux's {@code struct tcp_info} that tuning reads. All but {@code bytesReceived}
 * describe this end as a sender. What an older kernel does not report is 0. Counters and times are
 * cumulative, and {@code busyMicros} includes both limited times.
 */
public record TcpInfo(
    int caState,
    int options,
    int mssBytes,
    int rttMicros,
    int minRttMicros,
    int cwndSegments,
    int slowStartThresholdSegments,
    int unackedSegments,
    int sackedSegments,
    long notSentBytes,
    long peerWindowBytes,
    long bytesAcked,
    long bytesReceived,
    long bytesSent,
    long bytesRetransmitted,
    long totalRetransmits,
    long deliveryBytesPerSecond,
    boolean deliveryAppLimited,
    long pacingBytesPerSecond,
    long busyMicros,
    long receiveWindowLimitedMicros,
    long sendBufferLimitedMicros,
    int advertisedMssBytes,
    long needlessRetransmits) {
  static final int STRUCT_BYTES = 232;

  /** The offsets are those of linux/tcp.h, where fields are only ever appended. */
  static TcpInfo decode(ByteBuffer struct) {
    return new TcpInfo(
        /* caState= */ Byte.toUnsignedInt(struct.get(1)),
        /* options= */ Byte.toUnsignedInt(struct.get(5)),
        /* mssBytes= */ struct.getInt(16),
        /* rttMicros= */ struct.getInt(68),
        /* minRttMicros= */ Math.max(0, struct.getInt(148)), // All ones before the first sample.
        /* cwndSegments= */ struct.getInt(80),
        /* slowStartThresholdSegments= */ struct.getInt(76),
        /* unackedSegments= */ struct.getInt(24),
        /* sackedSegments= */ struct.getInt(28),
        /* notSentBytes= */ Integer.toUnsignedLong(struct.getInt(144)),
        /* peerWindowBytes= */ Integer.toUnsignedLong(struct.getInt(228)),
        /* bytesAcked= */ struct.getLong(120),
        /* bytesReceived= */ struct.getLong(128),
        /* bytesSent= */ struct.getLong(200),
        /* bytesRetransmitted= */ struct.getLong(208),
        /* totalRetransmits= */ Integer.toUnsignedLong(struct.getInt(100)),
        /* deliveryBytesPerSecond= */ struct.getLong(160),
        /* deliveryAppLimited= */ (struct.get(7) & 1) != 0,
        /* pacingBytesPerSecond= */ struct.getLong(104),
        /* busyMicros= */ struct.getLong(168),
        /* receiveWindowLimitedMicros= */ struct.getLong(176),
        /* sendBufferLimitedMicros= */ struct.getLong(184),
        /* advertisedMssBytes= */ struct.getInt(84),
        /* needlessRetransmits= */ Integer.toUnsignedLong(struct.getInt(216)));
  }
}
