package org.enablegrid.transfer.internal.wire;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A session's public name, and the secret by which connections join it. The dialler draws both. */
public final class SessionKey {
  static final int ID_BYTES = 16;
  static final int PROOF_BYTES = 32;

  private static final int SECRET_BYTES = 32;
  private static final String HMAC = "HmacSHA256";

  private final byte[] id;
  private final byte[] secret;

  private SessionKey(byte[] id, byte[] secret) {
    this.id = id;
    this.secret = secret;
  }

  public static SessionKey draw(SecureRandom random) {
    SessionKey key = new SessionKey(new byte[ID_BYTES], new byte[SECRET_BYTES]);
    random.nextBytes(key.id);
    random.nextBytes(key.secret);
    return key;
  }

  static SessionKey read(FrameReader frame) {
    SessionKey key = new SessionKey(frame.bytes(), frame.bytes());
    if (key.id.length != ID_BYTES || key.secret.length != SECRET_BYTES) {
      throw new MalformedFrameException("a session key of the wrong size");
    }
    return key;
  }

  void write(FrameWriter frame) {
    frame.bytes(id).bytes(secret);
  }

  public String id() {
    return HexFormat.of().formatHex(id);
  }

  public boolean matches(SessionKey other) {
    return MessageDigest.isEqual(secret, other.secret);
  }

  byte[] prove(byte[] nonce, int streamId) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(secret, HMAC));
      mac.update(nonce);
      return mac.doFinal(ByteBuffer.allocate(Integer.BYTES).putInt(streamId).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has " + HMAC, e);
    }
  }
}
