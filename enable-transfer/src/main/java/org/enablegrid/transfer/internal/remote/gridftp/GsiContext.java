package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;

/** GSI's security context: TLS whose records travel as tokens on the control channel. */
final class GsiContext {
  /** Sends a token, and gives the server's, which may be empty. */
  interface Exchange {
    byte[] swap(byte[] token) throws IOException;
  }

  private final SSLEngine tls;
  private ByteBuffer unread = ByteBuffer.allocate(0);

  GsiContext(SSLEngine tls) {
    this.tls = tls;
    tls.setUseClientMode(true);
  }

  /** Runs the handshake, and returns the server's certificate. */
  X509Certificate shakeHands(Exchange server) throws IOException {
    tls.beginHandshake();
    for (byte[] token = wrap(new byte[0]);
        token.length > 0 || isShakingHands();
        token = wrap(new byte[0])) {
      byte[] answer = server.swap(token);
      if (answer.length == 0 && token.length == 0) {
        throw new SSLException("the server broke off the handshake");
      }
      unwrap(answer);
    }
    return (X509Certificate) tls.getSession().getPeerCertificates()[0];
  }

  byte[] wrap(byte[] plain) throws SSLException {
    ByteBuffer input = ByteBuffer.wrap(plain);
    ByteBuffer record = ByteBuffer.allocate(tls.getSession().getPacketBufferSize());
    ByteArrayOutputStream token = new ByteArrayOutputStream();
    while (input.hasRemaining()
        || tls.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_WRAP) {
      if (tls.wrap(input, record.clear()).bytesProduced() == 0) {
        throw new SSLException("the security context is closed");
      }
      token.write(record.array(), 0, record.position());
      runTasks();
    }
    return token.toByteArray();
  }

  /** Keeps the start of a record whose end comes with the next token. */
  byte[] unwrap(byte[] token) throws SSLException {
    unread = ByteBuffer.allocate(unread.remaining() + token.length).put(unread).put(token).flip();
    ByteBuffer record = ByteBuffer.allocate(tls.getSession().getApplicationBufferSize());
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    while (unread.hasRemaining() && tls.unwrap(unread, record.clear()).bytesConsumed() > 0) {
      plain.write(record.array(), 0, record.position());
      runTasks();
    }
    return plain.toByteArray();
  }

  private boolean isShakingHands() {
    return tls.getHandshakeStatus() != SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING;
  }

  private void runTasks() {
    for (Runnable task = tls.getDelegatedTask(); task != null; task = tls.getDelegatedTask()) {
      task.run();
    }
  }
}
