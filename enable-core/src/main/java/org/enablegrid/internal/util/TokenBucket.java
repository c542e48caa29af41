package org.enablegrid.internal.util;

/** A rate limit that can run into debt, for costs known only afterwards. Not thread-safe. */
public final class TokenBucket {
  private double perMilli;
  private double capacity;
  private double balance;
  private long updatedMillis;

  /** Starts full. */
  public TokenBucket(double perSecond, double capacity) {
    setRate(perSecond, capacity);
    balance = capacity;
  }

  public void setRate(double perSecond, double capacity) {
    this.perMilli = perSecond / 1000;
    this.capacity = capacity;
  }

  public double balance(long nowMillis) {
    balance = Math.min(capacity, balance + Math.max(0, nowMillis - updatedMillis) * perMilli);
    updatedMillis = nowMillis;
    return balance;
  }

  /** Spends one unless that would run into debt, and returns whether it did. */
  public boolean trySpend(long nowMillis) {
    boolean covered = balance(nowMillis) >= 1;
    balance -= covered ? 1 : 0;
    return covered;
  }

  public void spend(double amount, long nowMillis) {
    balance = balance(nowMillis) - amount;
  }
}
