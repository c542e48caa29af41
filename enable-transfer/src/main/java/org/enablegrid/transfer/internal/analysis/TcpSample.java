package org.enablegrid.transfer.internal.analysis;

import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;

/** A {@code tcp} event, in less memory. What it lacks is 0. */
record TcpSample(
    long atMicros,
    long deliveredBytes,
    long receivedBytes,
    long sentBytes,
    long retransmittedBytes,
    long rttMicros,
    long minRttMicros,
    long cwndBytes,
    long peerWindowBytes,
    long inFlightBytes,
    long busyMicros,
    long windowLimitedMicros,
    long bufferLimitedMicros) {

  static TcpSample of(Event event) {
    return new TcpSample(
        event.atMicros(),
        event.number(Field.DELIVERED_BYTES),
        event.number(Field.RECEIVED_BYTES),
        event.number(Field.SENT_BYTES),
        event.number(Field.RETRANSMITTED_BYTES),
        event.number(Field.RTT_US),
        event.number(Field.MIN_RTT_US),
        event.number(Field.CWND_BYTES),
        event.number(Field.PEER_WINDOW_BYTES),
        event.number(Field.IN_FLIGHT_BYTES),
        event.number(Field.BUSY_US),
        event.number(Field.WINDOW_LIMITED_US),
        event.number(Field.BUFFER_LIMITED_US));
  }
}
