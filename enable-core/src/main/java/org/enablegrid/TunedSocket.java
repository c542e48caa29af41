package org.enablegrid;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.enablegrid.SocketAdviser.Settings;
import org.jspecify.annotations.Nullable;

/** A socket that takes advice when it connects or is accepted, and reports when it is closed. */
final class TunedSocket extends Socket {
  private final SocketAdviser adviser;
  private volatile boolean receiveBufferSet;
  private volatile int sendBufferBytes;
  private volatile @Nullable ConnectionMeter meter;

  TunedSocket(SocketAdviser adviser) {
    this.adviser = adviser;
  }

  @Override
  public void connect(SocketAddress endpoint, int timeoutMillis) throws IOException {
    if (timeoutMillis < 0
        || isClosed()
        || isConnected()
        || !(endpoint instanceof InetSocketAddress peer)
        || peer.isUnresolved()) {
      super.connect(endpoint, timeoutMillis);
      return;
    }
    long askedNanos = System.nanoTime();
    apply(await(peer, timeoutMillis));
    long startNanos = System.nanoTime();
    int waitedMillis = (int) TimeUnit.NANOSECONDS.toMillis(startNanos - askedNanos);
    super.connect(endpoint, timeoutMillis == 0 ? 0 : Math.max(1, timeoutMillis - waitedMillis));
    startMeter(Duration.ofNanos(System.nanoTime() - startNanos));
  }

  /** Tunes this socket once a server has accepted into it. */
  void accepted() throws SocketException {
    apply(adviser.known(getLocalAddress(), getInetAddress()));
    startMeter(null);
  }

  private Settings await(InetSocketAddress peer, int timeoutMillis) throws InterruptedIOException {
    try {
      return adviser.beforeConnect(peer.getAddress(), timeoutMillis).get();
    } catch (ExecutionException noAdvice) {
      return Settings.NONE;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for advice on " + peer);
    }
  }

  /** A size that the program has set itself stays. */
  private void apply(Settings settings) throws SocketException {
    if (settings.receiveBufferBytes() > 0 && !receiveBufferSet) {
      setReceiveBufferSize(settings.receiveBufferBytes());
    }
    if (settings.sendBufferBytes() > 0 && sendBufferBytes == 0) {
      setSendBufferSize(settings.sendBufferBytes());
    }
  }

  private void startMeter(@Nullable Duration handshake) {
    meter = adviser.meter(getLocalAddress(), getInetAddress(), sendBufferBytes, handshake);
  }

  @Override
  public synchronized void setReceiveBufferSize(int bytes) throws SocketException {
    super.setReceiveBufferSize(bytes);
    receiveBufferSet = true;
  }

  @Override
  public synchronized void setSendBufferSize(int bytes) throws SocketException {
    super.setSendBufferSize(bytes);
    sendBufferBytes = bytes;
  }

  @Override
  public InputStream getInputStream() throws IOException {
    InputStream plain = super.getInputStream();
    ConnectionMeter counting = meter;
    return counting == null ? plain : new CountedInput(plain, counting);
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    OutputStream plain = super.getOutputStream();
    ConnectionMeter counting = meter;
    return counting == null ? plain : new CountedOutput(plain, counting);
  }

  /** Closing either stream comes here too. */
  @Override
  public synchronized void close() throws IOException {
    super.close();
    ConnectionMeter counting = meter;
    if (counting != null) {
      counting.close();
    }
  }

  private static final class CountedInput extends FilterInputStream {
    private final ConnectionMeter meter;

    CountedInput(InputStream plain, ConnectionMeter meter) {
      super(plain);
      this.meter = meter;
    }

    @Override
    public int read() throws IOException {
      int value = in.read();
      meter.received(value < 0 ? 0 : 1);
      return value;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      meter.received(count);
      return count;
    }
  }

  private static final class CountedOutput extends FilterOutputStream {
    private final ConnectionMeter meter;

    CountedOutput(OutputStream plain, ConnectionMeter meter) {
      super(plain);
      this.meter = meter;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      meter.sent(1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      meter.sent(length);
    }
  }
}
